import { InputError } from '../errors.js';

const PROBLEMS: Record<string, string> = {
  ENOENT: 'No such file or folder.',
  ENOTDIR: 'Part of this path is a file, not a folder.',
  EEXIST: 'Part of this path is a file, not a folder.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'Permission denied.',
  EPERM: 'Permission denied.',
  EBUSY: 'This is in use. Close the program that has it open.',
  EROFS: 'This disk is read-only.',
  ENOSPC: 'The disk is full.',
  EDQUOT: 'Your share of the disk is full.',
  EFBIG: 'This file is larger than the disk allows.',
  ENAMETOOLONG: 'This path is too long.',
};

/** Turns a file system error that the user can mend into an `InputError`; any other is returned as it is. */
export function explainFileError(error: unknown, file: string): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? '';
  if (!Object.hasOwn(PROBLEMS, code)) return error;
  return new InputError(code === 'ENOENT' ? 'missing-file' : 'bad-file', PROBLEMS[code], {
    file,
    cause: error,
  });
}
