import type { NamedArrays } from '@covtinet/core';
import { PackedVectors } from '@covtinet/embeddings-core/lookup';
import { RowWriter, type SparseRows } from '../sparse-rows.js';

/** Makes a function that gives the mean of each text's word vectors, scaled to length 1. */
export function meanVectors(arrays: NamedArrays): (texts: readonly string[][]) => SparseRows {
  const vectors = new PackedVectors(arrays);
  const { dim } = vectors;
  const [vector, total] = [new Float32Array(dim), new Float64Array(dim)];
  return (texts) => {
    const rows = new RowWriter();
    for (const words of texts) {
      total.fill(0);
      for (const word of words)
        if (vectors.lookup(word, vector, 0)) for (let at = 0; at < dim; at++) total[at] += vector[at];
      const length = Math.hypot(...total);
      total.forEach((value, column) => value !== 0 && rows.push(column, value / length));
      rows.endRow();
    }
    return rows.finish(dim);
  };
}
