import { noteTexts, type ProgressEvent, type RunControl } from '@covtinet/core';
import { Readable } from 'node:stream';
import type { ReadOptions } from './options.js';
import { readRows, type Row } from './read-rows.js';

/** Two calls at a time keep the threads busy while results are written. */
const CALLS_IN_FLIGHT = 2;

/**
 * Streams every row of a file, or line of a stream, with the fields that `compute` gives for its text: in order and
 * in flat memory. Its remarks on some of the texts are added up, and noted once at the end.
 */
export async function* mapRows<Fields extends object>(
  input: string | Readable,
  compute: (texts: string[], control: RunControl) => Promise<Fields[]>,
  { stage, ...options }: ReadOptions & { stage: string },
): AsyncGenerator<(Row & Fields)[]> {
  const remarks = new Map<string, number>();
  const onProgress = (event: ProgressEvent): void => {
    if (event.type !== 'note' || !event.tally) return;
    remarks.set(event.tally.remark, (remarks.get(event.tally.remark) ?? 0) + event.tally.count);
  };
  const extend = async (rows: Row[]): Promise<(Row & Fields)[]> => {
    const texts = rows.map(({ text }) => text);
    const fields = await compute(texts, { signal: options.signal, onProgress });
    return rows.map((row, index) => ({ ...row, ...fields[index] }));
  };
  let done = 0;
  const chunks = Readable.from(readRows(input, options), { highWaterMark: 1 });
  for await (const rows of chunks.map(extend, { concurrency: CALLS_IN_FLIGHT })) {
    yield rows;
    done += rows.length;
    if (typeof input === 'string') options.onProgress?.({ type: 'progress', stage, done, unit: 'rows' });
  }
  for (const [remark, count] of remarks) noteTexts(options, count, done, remark);
}
