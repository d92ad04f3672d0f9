import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { readExamples } from '@covtinet/datasets';
import { readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { cleanCorpus, corpusStatistics, splitCorpus } from '../index.js';
import { DuplicateFinder } from './duplicates.js';

const path = scratchFolder();
const random = new Random(1);
const wordsOf = (count) => Array.from({ length: count }, () => `w${random.below(1e6)}`);
const writeLines = (name, rows) =>
  writeFileSync(path(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));

test.each([
  [0.95, 100],
  [0.9, 99],
  [0.6, 0],
  [0.2, 0],
])('of 100 pairs with a Jaccard similarity of %d, %d or so match', (similarity, expected) => {
  const finder = new DuplicateFinder(0.8);
  // Of 100 shingles each, `shared` are common to both.
  const shared = Math.round((200 * similarity) / (1 + similarity));
  const found = Array.from({ length: 100 }, () => {
    const words = wordsOf(102);
    expect(finder.match(words)).toBeUndefined();
    return finder.match([...words.slice(0, shared + 2), ...wordsOf(100 - shared)]);
  });
  expect(Math.abs(found.filter(Boolean).length - expected)).toBeLessThanOrEqual(1);
});

test('cleaning counts what it drops and why, and changes nothing that it keeps', async () => {
  const bengali =
    'দেশে করোনা সংক্রমণ আবার বাড়ছে, সবাইকে মাস্ক পরার পরামর্শ দিয়েছেন চিকিৎসকেরা। হাসপাতালে রোগীর ভিড় গত সপ্তাহের চেয়ে অনেক বেশি। টিকা কেন্দ্রগুলো শুক্রবারেও খোলা থাকবে বলে জানানো হয়েছে।';
  const texts = [
    bengali,
    bengali.replace(',', ' '),
    `${bengali} ধন্যবাদ`,
    'The number of new cases is rising again in the capital.',
    'করোনা',
    '',
    'শেষ ওভারে  ছক্কা মেরে দলকে জেতালেন',
  ];
  writeLines(
    'raw.jsonl',
    texts.map((text, id) => ({ id: `r${id}`, text })),
  );
  expect(await cleanCorpus(path('raw.jsonl'), path('clean.jsonl'), { language: 'bn', minWords: 2 })).toEqual({
    ...{ rows: 7, kept: 2 },
    dropped: { short: 2, language: 1, exactDuplicate: 1, nearDuplicate: 1 },
  });
  expect(readFileSync(path('clean.jsonl'), 'utf8')).toBe(
    [0, 6].map((id) => `${JSON.stringify({ id: `r${id}`, text: texts[id] })}\n`).join(''),
  );
  expect(
    (await cleanCorpus(path('raw.jsonl'), path('exact.jsonl'), { similarity: 1 })).dropped,
  ).toMatchObject({ exactDuplicate: 1, nearDuplicate: 0 });
  await expect(cleanCorpus(path('raw.jsonl'), path('raw.jsonl'), { force: true })).rejects.toThrow(
    /input of the same job/,
  );
  await expect(cleanCorpus(path('raw.jsonl'), path('no.jsonl'), { language: 'bengali' })).rejects.toThrow(
    /codes are: .*bn/,
  );
});

test('a split is balanced, keeps its columns, and has no near-duplicate on two sides', async () => {
  const stories = Array.from({ length: 100 }, (_, story) => ({
    words: wordsOf(80).join(' '),
    label: story < 30 ? 'rare' : 'common',
    id: `s${story}`,
  }));
  writeLines(
    'labelled.jsonl',
    stories.flatMap(({ words, label, id }) => [
      { id, text: words, label },
      { id, text: `${words} again`, label },
    ]),
  );
  const summary = await splitCorpus(path('labelled.jsonl'), path('parts'), { balance: true });
  const parts = await Promise.all(
    ['train', 'valid', 'test'].map((name) => readExamples(path('parts', `${name}.jsonl`))),
  );
  expect([summary.dropped, parts.map(({ length }) => length)]).toEqual([
    80,
    [summary.train, summary.valid, summary.test],
  ]);
  expect(parts[2].filter(({ label }) => label === 'rare')).toHaveLength(12);
  const ids = parts.flatMap((part) => [...new Set(part.map(({ id }) => id))]);
  expect(new Set(ids).size).toBe(ids.length);
});

test('statistics are by label, with domains', async () => {
  writeLines('few.jsonl', [
    { text: 'জ্বর বাড়ছে। জ্বর কমছে না।', label: 'covid', url: 'https://www.one.example/a' },
    { text: 'টিকা', label: 'Covid ', url: 'https://two.example/b' },
    { text: 'খেলা শুরু', label: 'other', url: 'https://two.example/c' },
  ]);
  const { all, perLabel } = await corpusStatistics(path('few.jsonl'));
  expect(perLabel.covid).toEqual({
    ...{
      texts: 2,
      sentences: 3,
      words: 6,
      distinctWords: 5,
      domains: { 'one.example': 1, 'two.example': 1 },
    },
    ...{ wordsPerText: { least: 1, mean: 3, most: 5 }, wordsPerSentence: { least: 1, mean: 2, most: 3 } },
  });
  expect(all.domains).toEqual({ 'two.example': 2, 'one.example': 1 });
  writeFileSync(path('plain.txt'), 'one two\n\nthree\n');
  expect(await corpusStatistics(path('plain.txt'))).toMatchObject({
    all: { texts: 2, words: 3 },
    perLabel: {},
  });
});
