import { mapRows, type ReadOptions, type Row } from '@covtinet/datasets';
import type { Readable } from 'node:stream';
import type { SentenceEncoder } from './load-encoder.js';

export type EncodedRow = Row & { vector: Float32Array };

/** Streams a vector for every row of a file, or line of a stream, in order and in flat memory. */
export function encodeRows(
  encoder: SentenceEncoder,
  input: string | Readable,
  options: ReadOptions = {},
): AsyncGenerator<EncodedRow[]> {
  return mapRows(
    input,
    async (texts, control) => (await encoder.encode(texts, control)).map((vector) => ({ vector })),
    { ...options, stage: 'Encoding' },
  );
}
