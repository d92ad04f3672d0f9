// Small word vectors for specs.
import { Random } from '@covtinet/core';
import { NgramHasher, rowTable, WordVectors } from '@covtinet/embeddings-core';

/** Uniform, with mean 0 and variance 1. */
export function noise(length, ...keys) {
  const random = new Random(...keys);
  return new Float32Array(length).map(() => (random.next() - 0.5) * 12 ** 0.5);
}

/** From `[word, numbers]` entries. */
export function vectorsOf(entries) {
  const dim = entries[0][1].length;
  const rows = rowTable(dim, Float32Array.from(entries.flatMap(([, numbers]) => [...numbers])));
  return new WordVectors({ words: entries.map(([word]) => word), dim, rows });
}

/** The inverse of `vectorsOf`. */
export const rowsOf = (vectors) => vectors.words.map((word, index) => [word, [...vectors.viewAt(index)]]);

/** Noise for the words w0, w1 and so on. */
export function listVectors(count, dim, seed = 0) {
  const words = Array.from({ length: count }, (_, index) => `w${index}`);
  return new WordVectors({ words, dim, rows: rowTable(dim, noise(count * dim, seed)) });
}

/** Noise in fastText's form, with only the buckets that the words use, as a trainer leaves it. */
export function subwordVectors(words, { dim, buckets, minN = 3, maxN = 6 }) {
  const hasher = new NgramHasher({ minN, maxN, buckets });
  const bucketIds = Int32Array.from(new Set(words.flatMap((word) => [...hasher.bucketsOf(word)]))).sort();
  const table = (count, name) => rowTable(dim, noise(count * dim, name));
  return new WordVectors({
    words,
    dim,
    rows: table(words.length, 'words'),
    subwords: { minN, maxN, buckets, bucketIds, rows: table(bucketIds.length, 'buckets') },
    fastText: { output: table(words.length, 'output') },
  });
}
