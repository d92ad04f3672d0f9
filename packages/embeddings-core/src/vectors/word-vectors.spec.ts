import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { subwordVectors, vectorsOf } from '../../../../tools/jest/vectors.js';
import { BucketIndex } from './bucket-index.js';
import { NgramHasher } from './ngrams.js';
import { rowTable } from './row-table.js';
import { WordVectors } from './word-vectors.js';

const [ONE_POINT, TWO_POINTS] = ['সম\u09df', 'সম\u09af\u09bc'];

/** FNV-1a in whole numbers, with each byte sign-extended. */
function plainHash(text: string): number {
  let hash = 2166136261n;
  for (const byte of new Int8Array(Buffer.from(text)))
    hash = BigInt.asUintN(32, (hash ^ BigInt(byte)) * 16777619n);
  return Number(hash);
}

describe('NgramHasher', () => {
  it('agrees with the published FNV-1a value of "a", and leaves out lone brackets', () => {
    const buckets = 2 ** 31 - 1;
    expect([...new NgramHasher({ minN: 1, maxN: 1, buckets }).bucketsOf('a')]).toEqual([
      0xe40c292c % buckets,
    ]);
  });

  it('counts code points and sign-extends bytes', async () => {
    const hasher = new NgramHasher({ minN: 2, maxN: 5, buckets: 2e6 });
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (word) => {
        const letters = [...`<${word}>`];
        const ngrams = letters.flatMap((_, at) =>
          [2, 3, 4, 5].filter((n) => at + n <= letters.length).map((n) => letters.slice(at, at + n).join('')),
        );
        expect([...hasher.bucketsOf(word)]).toEqual(ngrams.map((ngram) => plainHash(ngram) % 2e6));
      }),
    );
  });
});

it('BucketIndex finds what indexOf finds', async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(fc.nat(99), { maxLength: 100, size: 'max' }), (list) => {
      const ids = Int32Array.from(list).sort();
      const [index, all] = [new BucketIndex(ids, 100), [...Array(100).keys()]];
      expect(all.map((bucket) => index.positionOf(bucket))).toEqual(all.map((bucket) => ids.indexOf(bucket)));
    }),
  );
});

describe('WordVectors', () => {
  it('averages a word and its n-grams, and an unseen word’s n-grams alone', () => {
    const subwords = { minN: 3, maxN: 3, buckets: 1, rows: rowTable(2, Float32Array.of(3, 6)) };
    const rows = rowTable(2, Float32Array.of(6, 0, 1, 1));
    const vectors = new WordVectors({ words: ['ab', '</s>'], dim: 2, rows, subwords });
    expect(['ab', 'xy', '</s>'].map((word) => [...vectors.get(word)!])).toEqual([
      [4, 4],
      [3, 6],
      [1, 1],
    ]);
    expect(vectors.get('')).toBeUndefined();
  });

  it.each([ONE_POINT, TWO_POINTS])('finds both spellings of য় in vectors that have %j', (spelling) => {
    const vectors = subwordVectors([spelling], { dim: 4, buckets: 1e5 });
    expect([vectors.indexOf(ONE_POINT), vectors.indexOf(TWO_POINTS)]).toEqual([0, 0]);
    // Every n-gram of this unseen word that the model has contains the letter.
    const unseen = vectors.get(`ক${spelling.slice(1)}`);
    expect(unseen).toBeDefined();
    for (const word of [ONE_POINT, TWO_POINTS]) expect(vectors.get(`ক${word.slice(1)}`)).toEqual(unseen);
  });

  it('gives copies, the first of repeated words, and nothing for other words', () => {
    const vectors = vectorsOf([
      ['a', [1]],
      ['a', [2]],
      ['__proto__', [3]],
    ]);
    vectors.get('a').fill(9);
    expect(['a', '__proto__', 'A'].map((word) => vectors.get(word)?.[0])).toEqual([1, 3, undefined]);
  });

  it('refuses rows that do not match the words', () => {
    expect(() => new WordVectors({ words: ['a'], dim: 2, rows: rowTable(2) })).toThrow(/one row/);
  });
});
