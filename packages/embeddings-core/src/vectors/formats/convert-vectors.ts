import { readVectors, type ReadVectorsOptions } from './read-vectors.js';
import type { VectorFormat } from './vector-file.js';
import { checkVectorsOutput, writeVectors, type WriteVectorsOptions } from './write-vectors.js';

export type ConvertOptions = Pick<ReadVectorsOptions, 'limit'> & Omit<WriteVectorsOptions, 'inputs'>;

/** Writes a vector file again in the format that `out` or `format` names. */
export async function convertVectors(
  file: string,
  out: string,
  options: ConvertOptions = {},
): Promise<{ words: number; dim: number; format: VectorFormat }> {
  const rules = { ...options, inputs: [file] };
  await checkVectorsOutput(out, rules);
  const keepOutput = options.format ? options.format === 'fasttext' : /\.bin(\.gz)?$/i.test(out);
  const vectors = await readVectors(file, { ...options, keepOutput });
  return { words: vectors.words.length, dim: vectors.dim, format: await writeVectors(vectors, out, rules) };
}
