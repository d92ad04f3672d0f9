import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { dataPath } from '../../../tools/jest/references.js';
import { looksLikeBijoy, normalize, repair, tokenize } from './index.js';
import { findWords } from './words.js';

const casesOf = (file: string) =>
  readFileSync(dataPath('bengali/unicode-normalisation', file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const linesOf = (file: string, count: number) =>
  gunzipSync(readFileSync(dataPath(file)))
    .toString('utf8', 0, 2e7)
    .split('\n')
    .slice(0, count);

test('agrees with bnUnicodeNormalizer, but for the three cases in the README', () => {
  const cases = casesOf('bnunicodenormalizer.jsonl');
  const differing = cases.filter(({ input, expected }) =>
    expected === null
      ? normalize(input, { preset: 'bclean' }) !== ''
      : repair(input) !== expected.normalize('NFC'),
  );
  expect(cases).toHaveLength(50);
  expect(differing.map(({ where }) => where)).toEqual(
    [66, 70, 80].map((line) => `tests/test_normalizer.py:${line}`),
  );
});

test('agrees with the Unicode cases of csebuetnlp, and keeps each of its emoji whole', () => {
  const cases = casesOf('csebuetnlp.jsonl');
  const unicode = cases.filter(({ kind }) => kind === 'unicode');
  expect(unicode).toHaveLength(4);
  for (const { input, expected } of unicode) expect(repair(input)).toBe(expected.normalize('NFC'));

  const { input, expected } = cases.find(({ kind }) => kind === 'emoji');
  const emoji = tokenize(input).filter((token) => /\p{Extended_Pictographic}/u.test(token));
  expect(emoji.reduce((text, token) => text.replace(token, '<<emoticon>>'), input)).toBe(expected);
});

test.each([
  ['bengali/raw-sachalayatan-blogs/part-1.txt.gz', 300],
  ['english/sentiment140/positive.txt.gz', 10_000],
])('%s: one pass is enough, no letter is lost, and nothing is taken for Bijoy', (file, count) => {
  const letters = (text: string) => text.replace(/[^\p{L}\p{Nd}]/gu, '');
  const faulty = linesOf(file, count).filter((line) => {
    const once = normalize(line);
    const kept = letters(once) === letters(repair(line).toLowerCase());
    return normalize(once) !== once || once !== findWords(line).join(' ') || !kept || looksLikeBijoy(line);
  });
  expect(faulty).toEqual([]);
});
