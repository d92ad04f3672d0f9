import { InputError, type NamedArrays } from '@covtinet/core';
import { PackedVectors } from '@covtinet/embeddings-core/lookup';

/** Word vectors as a network takes them. */
export interface Embedding {
  readonly dim: number;
  knows(word: string): boolean;
  /** [words, dim] */
  rowsOf(words: readonly string[]): Float32Array;
}

/**
 * Each vector less `centre`, scaled to length √dim so that it weighs as much as a position's sinusoids.
 * A word of which nothing is known is zero.
 */
export function openEmbedding(arrays: NamedArrays): Embedding {
  const vectors = new PackedVectors(arrays);
  const { dim } = vectors;
  const centre = arrays.centre?.data;
  if (!(centre instanceof Float32Array) || centre.length !== dim) {
    throw new InputError('bad-model', "The centre of the model's word vectors is missing or damaged.");
  }
  const scratch = new Float32Array(dim);
  return {
    dim,
    knows: (word) => vectors.lookup(word, scratch, 0),
    rowsOf(words) {
      const rows = new Float32Array(words.length * dim);
      words.forEach((word, index) => {
        if (vectors.lookup(word, rows, index * dim)) standardize(rows, index * dim, centre);
      });
      return rows;
    },
  };
}

function standardize(rows: Float32Array, start: number, centre: Float32Array): void {
  const dim = centre.length;
  let squares = 0;
  for (let column = 0; column < dim; column++) {
    const value = rows[start + column] - centre[column];
    squares += value * value;
  }
  const scale = squares > 0 ? Math.sqrt(dim / squares) : 0;
  for (let column = 0; column < dim; column++)
    rows[start + column] = (rows[start + column] - centre[column]) * scale;
}

/**
 * Adds the mean vector of `words` to packed vectors. Vectors trained on little text nearly all point one way,
 * and that shared direction would drown their differences.
 */
export function withCentre(arrays: NamedArrays, words: Iterable<string>): NamedArrays {
  const vectors = new PackedVectors(arrays);
  const [row, total] = [new Float32Array(vectors.dim), new Float64Array(vectors.dim)];
  let count = 0;
  for (const word of words) {
    if (!vectors.lookup(word, row, 0)) continue;
    for (let column = 0; column < row.length; column++) total[column] += row[column];
    count++;
  }
  return {
    ...arrays,
    centre: { shape: [vectors.dim], data: Float32Array.from(total, (sum) => sum / Math.max(1, count)) },
  };
}
