import { expect, test } from '@jest/globals';
import { createHash } from 'node:crypto';
import { dataPath, runReference } from '../../../tools/jest/references.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { countLeaks, readExamples, readLabelled, readRows, unifyLabels, writeRows } from './index.js';

const scratch = scratchFolder();
const BARE_TABS = { sep: '\t', quoting: 3 };
const NO_HEADER = { ...BARE_TABS, header: null };

type Case = [
  file: string,
  rows: number,
  text: string | string[] | number,
  label: string | number,
  pandas?: object,
];

const sets = (pattern: string, counts: Record<string, number>, ...rest: [Case[2], Case[3], Case[4]?]) =>
  Object.entries(counts).map(([part, rows]): Case => [pattern.replace('*', part), rows, ...rest]);

/** Row counts are those of each set's SOURCE.md. pandas is told the columns and dialect; we are not. */
const LABELLED: Case[] = [
  ...sets('bengali/covid-news/*.csv', { train: 1836, valid: 306, test: 919 }, 'text', 'label'),
  ...sets('bengali/bemoc-emotion/*.xlsx', { train: 4994, val: 624, test: 625 }, 'cleaned', 'classes'),
  ...sets(
    'bengali/bemoc-emotion/*',
    { 'train.tsv.gz': 4994, 'val.tsv': 624, 'test.tsv': 625 },
    'cleaned',
    'classes',
    BARE_TABS,
  ),
  ...sets('bengali/vitd-violence/*.csv', { train: 2700, dev: 1330, test: 2016 }, 'text', 'label'),
  ...sets('bengali/covid-translated/sib200-*.tsv', { train: 701, dev: 99, test: 204 }, 'text', 'category', {
    sep: '\t',
  }),
  ...sets('english/wnut2020/*.tsv', { valid: 1000, test: 2000 }, 1, 2, NO_HEADER),
  ['english/wnut2020/train.tsv', 7000, 'Text', 'Label', BARE_TABS],
  ['bengali/covid-translated/covid-vs-other.tsv.gz', 5925, 'text', 'label', BARE_TABS],
  ['bengali/news-inqilab-2020/articles.csv.gz', 17_804, ['title', 'body'], 'label'],
  ['english/corona-nlp/Corona_NLP_test.csv', 3798, 'OriginalTweet', 'Sentiment'],
  ['english/sentiment140/testdata.manual.2009.06.14.csv', 498, 'text', 'polarity'],
  [
    'english/vaccine-sentiment/covid-19_vaccine_tweets_with_sentiment.csv',
    6000,
    'tweet_text',
    'label',
    { encoding: 'cp1252' },
  ],
];

const digest = (cells: string[]) => createHash('sha256').update(cells.join('\0')).digest('hex');

test('every single-label table gives its rows, with the texts and labels that pandas reads', async () => {
  const requests = LABELLED.map(([file, , text, label, options]) => ({
    path: dataPath(file),
    columns: [text, label],
    options,
  }));
  const answers = runReference('column_digests.py', [], requests);
  for (const [index, [file, rows]] of LABELLED.entries()) {
    const { examples } = await readLabelled(dataPath(file));
    const digests = [digest(examples.map(({ text }) => text)), digest(examples.map(({ label }) => label))];
    expect({ file, rows: examples.length, digests }).toEqual({ file, rows, digests: answers[index] });
    expect(unifyLabels(examples).labels.length).toBeGreaterThan(1);
  }
});

test.each([
  ['litcovid/bc7-test.tsv.gz', 2500, 'text', { Prevention: 926, Treatment: 1035 }, { sep: '\t' }],
  ['litcovid/cleaned-test.csv.gz', 2500, ['title', 'abstract'], { Diagnosis: 722 }, {}],
  ['litcovid/cleaned-train.csv.gz', 15_319, ['title', 'abstract'], { Mechanism: 2710 }, {}],
  ['litcovid/bc7-train-title-keywords.csv.gz', 24_960, 'Title_keywords', { Transmission: 1088 }, {}],
  [
    'litcovid/raw-transmission.csv.gz',
    2768,
    ['title', 'abstract'],
    { Transmission: 2768, Prevention: 1621 },
    {},
  ],
  ['litcovid/raw-forecasting.csv', 1103, ['title', 'abstract'], { Transmission: 170 }, {}],
  ['senwave/labeledEn.csv', 10_000, 'Tweet', { Optimistic: 2373, 'Official report': 1207 }, {}],
])(
  'the multi-label %s gives %i rows, with the texts that pandas reads',
  async (name, count, column, labelCounts, options) => {
    const path = dataPath('english', name);
    const { rows, examples, skipped } = await readLabelled(path, { multiLabel: true });
    const texts = [];
    for await (const chunk of readRows(path)) texts.push(...chunk.map(({ text }) => text));
    expect(runReference('column_digests.py', [], [{ path, columns: [column], options }])).toEqual([
      [digest(texts)],
    ]);
    // Some articles have no text. They are counted, and left out with their labels.
    expect([rows, examples.length + skipped]).toEqual([count, count]);
    expect(digest(examples.map(({ text }) => text))).toBe(digest(texts.filter((text) => text.trim())));
    for (const [label, expected] of Object.entries(labelCounts)) {
      const missing = expected - examples.filter(({ labels }) => labels.includes(label)).length;
      expect([missing >= 0, missing <= skipped]).toEqual([true, true]);
    }
  },
);

test("Sentiment140's files are named for their labels", async () => {
  const { examples, labels } = unifyLabels(await readExamples(dataPath('english/sentiment140/*.txt.gz')));
  expect([examples.length, labels]).toEqual([100_000, ['negative', 'positive']]);
});

test.each([
  ['english/wnut2020/unlabeled_test_with_noise.tsv.gz', 12_000],
  ['english/vaccine-tweets-2020-21/tweets.csv', 3868],
  ['english/covid-tweets-us-2020/*.csv.gz', 150_888],
  ['english/sentiment140/positive.txt.gz', 50_000],
])('%s gives %i rows to predict', async (file, expected) => {
  let count = 0;
  for await (const rows of readRows(dataPath(file))) count += rows.length;
  expect(count).toBe(expected);
});

test('multi-label sets are refused without the option', async () => {
  const examples = await readExamples(dataPath('english/litcovid/bc7-test.tsv.gz'));
  expect(() => unifyLabels(examples)).toThrow('several labels');
  await expect(readExamples(dataPath('english/senwave/labeledEn.csv'))).rejects.toThrow('`multiLabel`');
});

test("finds BEmoC's 94 test texts that are also in train", async () => {
  const [train, held] = await Promise.all(
    ['train.tsv.gz', 'test.tsv'].map((name) => readExamples(dataPath('bengali/bemoc-emotion', name))),
  );
  expect(countLeaks(train, held)).toBe(94);
});

test('openpyxl reads our workbook, with a formula as text', async () => {
  const texts = ['=1+1', ' ভালো <&>\nখুব 😷', '9007199254740993'];
  await writeRows(scratch('out.xlsx'), [texts.map((text) => ({ text }))]);
  const request = { path: scratch('out.xlsx'), columns: ['text'], options: { engine: 'openpyxl' } };
  expect(runReference('column_digests.py', [], [request])).toEqual([[digest(texts)]]);
});
