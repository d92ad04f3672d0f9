import type { NamedArrays } from '@covtinet/core';
import { fitPca } from '@covtinet/embeddings-core';
import type { Embedding } from '../embedding.js';

/** Rarer words hardly move the components. */
const MAX_WORDS = 20_000;

/**
 * The principal components of the training words' concatenated vectors, each word weighted by its count.
 * As many are kept as the widest embedding has dimensions.
 */
export async function fitFusionPca(
  embeddings: Embedding[],
  wordCounts: ReadonlyMap<string, number>,
): Promise<NamedArrays> {
  const commonest = [...wordCounts].sort((a, b) => b[1] - a[1]).slice(0, MAX_WORDS);
  const words = commonest.map(([word]) => word);
  const width = embeddings.reduce((total, { dim }) => total + dim, 0);
  const joined = new Float32Array(words.length * width);
  let column = 0;
  for (const embedding of embeddings) {
    const { dim } = embedding;
    const rows = embedding.rowsOf(words);
    words.forEach((_, word) =>
      joined.set(rows.subarray(word * dim, (word + 1) * dim), word * width + column),
    );
    column += dim;
  }
  const components = Math.max(...embeddings.map(({ dim }) => dim));
  const { mean, basis } = await fitPca(
    joined,
    width,
    components,
    Float32Array.from(commonest, ([, count]) => count),
  );
  return { mean: { shape: [width], data: mean }, basis: { shape: [width, components], data: basis } };
}
