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
    throw explainSpillError(error);
  }
}

/** Names the temporary folder in an error such as a full disk. */
export function explainSpillError(error: unknown): unknown {
  return explainFileError(error, tmpdir());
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
