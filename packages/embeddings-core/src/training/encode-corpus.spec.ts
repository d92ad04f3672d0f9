import { tokenize } from '@covtinet/bengali-normalizer';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { encodeCorpus } from './encode-corpus.js';
import { readAt } from './file-ranges.js';
import { noiseTable } from './sampling-tables.js';

async function linesOf(texts, options) {
  const corpus = await encodeCorpus({ texts }, options);
  const tokens = new Int32Array(corpus.length);
  readAt(corpus.file, tokens, 0);
  await corpus.dispose();
  const lines = [[]];
  for (const token of tokens) {
    if (token < 0) lines.push([]);
    else lines.at(-1).push(corpus.words[token]);
  }
  return lines.slice(0, -1);
}

test('the encoded words are those that tokenize gives', async () => {
  const unit = fc.constantFrom(...'aB7 \t.,-\u00a0\u200dকরোনা্য়।😷');
  const preset = fc.constantFrom('standard', 'bclean', 'none');
  await fc.assert(
    fc.property(fc.array(fc.string({ unit, maxLength: 30 })), preset, async (random, normalize) => {
      const texts = ['করোনা', ...random];
      const expected = texts.map((text) => tokenize(text, { preset: normalize }));
      expect(await linesOf(texts, { normalize, minCount: 1 })).toEqual(
        expected.filter((words) => words.length > 0),
      );
    }),
  );
});

test('a line of many distinct words stays whole', async () => {
  const words = Array.from({ length: 100_000 }, (_, index) => `w${index}`);
  expect(await linesOf([words.join(' ')], { normalize: 'none', minCount: 1 })).toEqual([words]);
});

test('rare words and stop words are dropped, but kept words are not', async () => {
  const options = { minCount: 2, keep: ['c'], stopWords: ['the'] };
  expect(await linesOf(['The a b', 'd', 'the a c'], options)).toEqual([['a'], ['a', 'c']]);
});

test('the alias table draws each word in proportion to its weight', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 1 }), (counts) => {
      const table = noiseTable(Float64Array.from(counts), 0.75);
      const chances = counts.map(() => 0);
      counts.forEach((_, column) => {
        const own = table[2 * column] / 2 ** 32;
        chances[column] += own / counts.length;
        chances[table[2 * column + 1]] += (1 - own) / counts.length;
      });
      const total = counts.reduce((sum, count) => sum + count ** 0.75, 0);
      counts.forEach((count, word) => expect(chances[word]).toBeCloseTo(count ** 0.75 / total, 7));
    }),
  );
});
