import { foldWord } from '@covtinet/bengali-normalizer';
import { InputError, tally, type NamedArrays, type RunControl } from '@covtinet/core';
import { checkCoverage, PackedVectors, packVectors, type WordVectors } from '@covtinet/embeddings-core';
import type { FeatureSettings } from '../settings.js';
import { RowWriter, type SparseRows } from '../sparse-rows.js';

const VECTOR_BYTES = 180e6;

/** Shrinks vectors to what a model keeps of them. */
export async function packFor(
  texts: readonly string[][],
  sources: (string | WordVectors)[],
  { normalize }: FeatureSettings,
  control: RunControl,
): Promise<NamedArrays> {
  if (sources.length !== 1)
    throw new InputError('bad-option', 'The `vectors` feature needs one set of word vectors.', {
      remedy: 'Give --vectors once. `covtinet embed` trains some.',
    });
  const [source] = sources;
  const counts = tally(texts.flat());
  const fold = normalize === 'none' ? undefined : foldWord;
  const { arrays, known } = await packVectors(source, {
    keep: counts.keys(),
    maxBytes: VECTOR_BYTES,
    foldWord: fold,
    ...control,
  });
  checkCoverage(source, known, counts, control);
  return arrays;
}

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
