// Vector files of a published model's shape, filled with seeded noise. Each is made once and then reused.
import { Random } from '@covtinet/core';
import { WordVectors, writeVectors } from '@covtinet/embeddings-core';
import { existsSync } from 'node:fs';
import { workPath } from './measure.js';

const CONSONANTS = [...'কখগঘচছজটডণতথদধনপফবভমরলশষসহ', '\u09dc', '\u09df'];
const VOWEL_SIGNS = ['', ...'ািীুেো'];

/** `first`, then made-up Bengali words of two to five syllables, up to `count` in all. */
export function generateWords(count, first = []) {
  const random = new Random('words');
  const pick = (items) => items[random.below(items.length)];
  const words = new Set(first);
  while (words.size < count) {
    const syllables = Array.from({ length: 2 + random.below(4) }, () => pick(CONSONANTS) + pick(VOWEL_SIGNS));
    words.add(syllables.join(''));
  }
  return [...words].slice(0, count);
}

/** Rows that are windows onto one pool of noise with four decimals, as published text files have. */
function generateRows(count, dim, name) {
  const random = new Random(name);
  // The pool's length is a prime, so no two of its first 4 million rows start at the same place.
  const starts = 4_194_301;
  const pool = Float32Array.from({ length: starts + dim }, () => Math.round(random.normal() * 1e3) / 1e4);
  const row = (index) => pool.subarray((index * 7919) % starts).subarray(0, dim);
  return { count, dim, row };
}

async function cached(name, make) {
  const path = workPath(name);
  if (!existsSync(path)) await writeVectors(make(), path);
  return path;
}

/** word2vec text or binary, by the ending of `name`. */
export function generateWordList(name, { words, dim, first }) {
  return cached(name, () => {
    return new WordVectors({
      words: generateWords(words, first),
      dim,
      rows: generateRows(words, dim, 'rows'),
    });
  });
}

/** A fastText model; by default of the published Bengali one's shape, which takes 6 GB. */
export function generateFastText(name, { words = 1_500_000, buckets = 2_000_000, dim = 300, first } = {}) {
  return cached(name, () => {
    return new WordVectors({
      words: generateWords(words, first),
      dim,
      rows: generateRows(words, dim, 'rows'),
      subwords: { minN: 5, maxN: 5, buckets, rows: generateRows(buckets, dim, 'buckets') },
      fastText: { model: 'cbow' },
    });
  });
}
