import { mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../errors.js';
import { explainFileError } from './file-errors.js';

const SQLITE_BUSY = 5;
const SQLITE_FAULTS: Record<number, string> = { 8: 'EROFS', 13: 'ENOSPC', 14: 'EACCES' };

const inodeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;

/**
 * Claims `path` for one `job`, such as "training", or throws if another process or thread has. The claim is the operating
 * system's lock on a hidden file beside `path`, which Node offers only through SQLite. So it holds while its owner is paused,
 * and ends when its owner dies.
 */
export async function lockPath(path: string, job: string): Promise<Disposable> {
  const { DatabaseSync } = await import('node:sqlite');
  const target = resolve(path);
  const file = join(dirname(target), `.${basename(target)}.${job}-lock`);
  let database: InstanceType<typeof DatabaseSync> | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    // An owner removes the file as it leaves, and a lock on a file that has no name keeps nobody out.
    for (let opened; opened === undefined || opened !== inodeOf(file);) {
      database?.close();
      opened = inodeOf(file);
      database = new DatabaseSync(file);
      database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    }
  } catch (error) {
    if (database?.isOpen) database.close();
    const { errcode = 0 } = error as { errcode?: number };
    if (errcode === SQLITE_BUSY)
      throw new InputError('output-exists', `Another run is ${job} here.`, {
        file: path,
        remedy: 'Wait for it or stop it, or choose another output path.',
      });
    const code = SQLITE_FAULTS[errcode];
    throw explainFileError(code ? Object.assign(error as Error, { code }) : error, path);
  }
  return {
    [Symbol.dispose]() {
      // Windows cannot remove an open file, and for the same reason has no nameless ones.
      if (process.platform === 'win32') database!.close();
      try {
        rmSync(file);
      } catch {
        // It is empty, and the next owner removes it.
      }
      if (database!.isOpen) database!.close();
    },
  };
}
