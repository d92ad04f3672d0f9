import { InputError, parseOptions } from '@covtinet/core';
import { z } from 'zod';
import type { WordVectors } from '../word-vectors.js';
import { BLOCK, CosineTable } from './cosine-table.js';
import { cosine, vectorOf } from './similarity.js';

export interface Neighbor {
  word: string;
  score: number;
}

const schema = z.object({ count: z.int().positive().default(10) });
const analogySchema = schema.extend({ method: z.enum(['3cosadd', '3cosmul']).default('3cosadd') });
export type NeighborOptions = z.input<typeof schema>;
export type AnalogyOptions = z.input<typeof analogySchema>;

/** Levy and Goldberg's guard against division by zero, at gensim's value. */
const EPSILON = 1e-6;

/** The words nearest to a word or vector by cosine, nearest first, without the word itself. */
export function neighbors(
  vectors: WordVectors,
  query: string | Float32Array,
  options: NeighborOptions = {},
): Neighbor[] {
  const { count } = parseOptions(schema, options);
  const [vector, excluded] = typeof query === 'string' ? [vectorOf(vectors, query), [query]] : [query, []];
  if (vector.length !== vectors.dim) {
    throw new InputError('bad-data', `The query has ${vector.length} numbers, not ${vectors.dim}.`);
  }
  return search(vectors, [vector], excluded, count, (cosines, at) => cosines[at]);
}

/** The best answers to "a is to b as c is to ?", with the scores that gensim gives them. */
export function analogy(
  vectors: WordVectors,
  words: readonly [a: string, b: string, c: string],
  options: AnalogyOptions = {},
): Neighbor[] {
  const { count, method } = parseOptions(analogySchema, options);
  const [a, b, c] = words.map((word) => vectorOf(vectors, word));
  if (method === '3cosmul') {
    return search(vectors, [a, b, c], words, count, (cosines, at) => {
      const shifted = (row: number): number => (1 + cosines[row * BLOCK + at]) / 2;
      return (shifted(1) * shifted(2)) / (shifted(0) + EPSILON);
    });
  }
  // |b + c - a| for unit vectors.
  const length = Math.sqrt(3 + 2 * (cosine(b, c) - cosine(a, b) - cosine(a, c)));
  return search(vectors, [a, b, c], words, count, (cosines, at) => {
    return (cosines[BLOCK + at] + cosines[2 * BLOCK + at] - cosines[at]) / (length || 1);
  });
}

function search(
  vectors: WordVectors,
  queries: Float32Array[],
  excluded: readonly string[],
  count: number,
  scoreAt: (cosines: Float32Array, at: number) => number,
): Neighbor[] {
  const rows = vectors.wordRows();
  const table = new CosineTable(queries);
  const skipped = new Set(excluded.map((word) => vectors.indexOf(word)));
  let best: Neighbor[] = [];
  let bar = -Infinity;
  const trim = (): Neighbor[] => best.sort((one, other) => other.score - one.score).slice(0, count);
  for (let start = 0; start < rows.count; start += BLOCK) {
    const size = Math.min(BLOCK, rows.count - start);
    table.compare(size, (at) => rows.row(start + at));
    for (let at = 0; at < size; at++) {
      const score = scoreAt(table.cosines, at);
      if (score <= bar || skipped.has(start + at)) continue;
      const word = vectors.words[start + at];
      // A word that the file repeats answers only from its first row.
      if (vectors.indexOf(word) === start + at) best.push({ word, score });
    }
    if (best.length >= 2 * count) bar = (best = trim())[count - 1].score;
  }
  return trim();
}
