import { InputError } from '@covtinet/core';
import type { WordVectors } from '../word-vectors.js';

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let column = 0; column < a.length; column++) sum += a[column] * b[column];
  return sum;
}

/** 0 if either vector is all zeros. */
export function cosine(a: Float32Array, b: Float32Array): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** The word's vector, or an error that names the word. */
export function vectorOf(vectors: WordVectors, word: string): Float32Array {
  const vector = vectors.get(word);
  if (vector) return vector;
  const lower = word.toLowerCase();
  throw new InputError('bad-data', `There is no vector for ${JSON.stringify(word)}.`, {
    remedy: vectors.indexOf(lower) >= 0 ? `Try ${JSON.stringify(lower)}.` : undefined,
  });
}

/** The cosine between two words' vectors. */
export function similarity(vectors: WordVectors, one: string, other: string): number {
  return cosine(vectorOf(vectors, one), vectorOf(vectors, other));
}
