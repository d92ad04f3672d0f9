import { expect, test } from '@jest/globals';
import { dataPath } from '../../../tools/jest/references.js';
import { readExamples, unifyLabels } from './index.js';

const read = async (name, options = {}) =>
  unifyLabels(await readExamples(dataPath('formats/label-shapes', name), options));
const TOPICS = ['health', 'money', 'sport'];
const NUMBERS = ['0', '1', '2'];
const SEVERAL = { multiLabel: true };

test.each([
  ['multihot-list.csv', 60, NUMBERS, SEVERAL],
  ['spacy-cats.jsonl', 60, TOPICS, {}],
  ['spacy-cats.jsonl', 60, TOPICS, SEVERAL],
  ['ls-choices.csv', 60, TOPICS, SEVERAL],
  ['ls-full.json', 60, TOPICS, {}],
  ['prodigy-binary.jsonl', 30, TOPICS, {}],
  ['doccano.jsonl', 54, TOPICS, {}],
  ['doccano-hash.csv', 60, TOPICS, SEVERAL],
  ['title-body.csv', 60, TOPICS, {}],
  ['bn.csv', 40, ['0', '1'], {}],
  ['bn-digits.csv', 40, ['০', '১'], {}],
  ['parallel', 60, NUMBERS, {}],
  ['numeric-header.csv', 60, NUMBERS, {}],
  ['ft-end.txt', 60, TOPICS, {}],
  ['ft-multi-comma.txt', 60, TOPICS, SEVERAL],
  ['sms-spill.csv', 120, ['health', 'sport'], {}],
  ['splits-pairs.json', 45, TOPICS, { split: 'train' }],
])('%s gives %i examples of %j', async (name, count, expected, options) => {
  const { examples, labels } = await read(name, options);
  expect([examples.length, labels]).toEqual([count, expected]);
});

test('the files that were made from the same rows agree', async () => {
  const pairs = async (name, options) =>
    (await read(name, options)).examples.map(({ text, label, labels = [label] }) => [
      text,
      labels.toSorted(),
    ]);
  for (const name of ['ls-full.json', 'spacy-cats.jsonl'])
    expect(await pairs(name)).toEqual(await pairs('ft-end.txt'));
  for (const name of ['ls-choices.csv', 'ft-multi-comma.txt'])
    expect(await pairs(name, SEVERAL)).toEqual(await pairs('doccano-hash.csv', SEVERAL));
  const [[titled], [title]] = [(await pairs('title-body.csv'))[0], (await pairs('ft-end.txt'))[0]];
  expect(titled.startsWith(`${title} `)).toBe(true);
});

test.each([
  ['bn-mojibake.csv', 'mojibake'],
  ['splits-pairs.json', '"train", "test"'],
  ...['multihot-list.csv', 'ls-choices.csv', 'doccano-hash.csv', 'ft-multi-comma.txt'].map((name) => [
    name,
    '`multiLabel`',
  ]),
])('%s is refused without options', (name, cause) => expect(read(name)).rejects.toThrow(cause));
