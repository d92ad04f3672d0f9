import { explainFileError, readRange } from '@covtinet/core/node';
import { open } from 'node:fs/promises';

export interface Range {
  start: number;
  length: number;
}

/** A file of which only parts are read. */
export interface ByteFile {
  /** For messages. */
  name: string;
  size: number;
  /** Says which parts will be read, so that a file on the hub can fetch them together. */
  prepare?(ranges: readonly Range[]): Promise<void>;
  /** In shared memory. */
  read(range: Range): Promise<ArrayBuffer>;
  close(): Promise<void>;
}

export async function openByteFile(path: string): Promise<ByteFile> {
  const explain = (error: unknown): Promise<never> => Promise.reject(explainFileError(error, path));
  const handle = await open(path).catch(explain);
  return {
    name: path,
    size: (await handle.stat()).size,
    read: (range) => readRange(handle, path, range, true).catch(explain),
    close: () => handle.close(),
  };
}

/** The same bytes in ascending order, with ranges joined that lie at most `gap` bytes apart. */
export function joinRanges(ranges: readonly Range[], gap = 0): Range[] {
  const joined: Range[] = [];
  for (const { start, length } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.start + last.length + gap)
      last.length = Math.max(last.length, start + length - last.start);
    else joined.push({ start, length });
  }
  return joined;
}
