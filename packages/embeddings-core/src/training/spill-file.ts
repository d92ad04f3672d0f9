import { explainFileError } from '@covtinet/core/node';
import { randomUUID } from 'node:crypto';
import { close, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/**
 * Opens a temporary file that has no name, so the system frees it even if the process is killed.
 * Threads share the descriptor that is returned.
 */
export function openSpillFile(): number {
  const path = join(tmpdir(), `covtinet-${randomUUID()}`);
  try {
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return file;
  } catch (error) {
    throw explainFileError(error, tmpdir());
  }
}

/** Names the temporary folder if `writeAt` failed, as on a full disk. Any other error is returned as it is. */
export function explainSpillError(error: unknown): unknown {
  const code = (error as { cause?: { spillCode?: string } } | undefined)?.cause?.spillCode;
  return code ? explainFileError(Object.assign(error as Error, { code }), tmpdir()) : error;
}

/** Lends `work` a temporary file. */
export async function withSpillFile<Result>(work: (file: number) => Promise<Result>): Promise<Result> {
  const file = openSpillFile();
  try {
    return await work(file);
  } finally {
    await promisify(close)(file);
  }
}
