import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readExamples, unifyLabels } from './index.js';

const path = scratchFolder();
const TEXTS = ['Masks are back on the buses', 'The ward reopens on Monday', 'Prices rose again this week'];
const LABELS = [['health', 'travel'], ['health'], ['money']];

function read(header, cells, options = { multiLabel: true }) {
  writeFileSync(
    path('data.tsv'),
    `text\t${header}\n${TEXTS.map((text, row) => `${text}\t${cells[row]}\n`).join('')}`,
  );
  return readExamples(path('data.tsv'), options);
}

test.each([
  ['labels', ['health;travel', 'health', 'money']],
  ['labels', ['health | travel', 'health|', 'money']],
  ['labels', ['health, travel', 'health', 'money']],
  ['labels', ["['health', 'travel']", "['health']", '["money"]']],
  ['labels', ["['health' 'travel']", "('health',)", "{'money'}"]],
  ['labels', ["[np.str_('health'), np.str_('travel')]", '[health]', '[money]']],
  ['labels', ['__label__health __label__travel', '__label__health', '__label__money']],
  ['topic', ['{"choices": ["health", "travel"]}', 'health', 'money']],
  ['topic', ['[{"taxonomy": [["health"], ["travel"]]}]', '{"taxonomy": [["health"]]}', 'money']],
  [
    'cats',
    ['{"health": 1.0, "travel": 1, "money": 0.0}', "{'health': True, 'money': False}", '{"money": 1}'],
  ],
  ['health\ttravel\tmoney', ['1\t1\t0', '1\t0\t0', '0\t0\t1']],
  ['health\ttravel\tmoney', ['TRUE\tTRUE\tFALSE', '1.0\t\t0.0', 'no\tno\tyes']],
])('%j with %j gives the same labels', async (header, cells) => {
  expect((await read(header, cells)).map(({ labels }) => labels)).toEqual(LABELS);
});

test('a comma belongs to a name where another separator is in use', async () => {
  expect((await read('labels', ['law, order;travel', 'law, order', 'money']))[1].labels).toEqual([
    'law, order',
  ]);
});

test('0/1 columns with one set in each row are a single label', async () => {
  expect(
    (await read('health\ttravel\tmoney', ['1\t0\t0', '0\t1\t0', '0\t0\t1'], {})).map(({ label }) => label),
  ).toEqual(['health', 'travel', 'money']);
});

test('several labels are never taken for one without the option', async () => {
  await expect(read('health\ttravel\tmoney', ['1\t1\t0', '1\t0\t0', '0\t0\t1'], {})).rejects.toThrow(
    /`multiLabel`/,
  );
  const fields = await read('label', ['health;travel', 'health', 'money'], {});
  expect(() => unifyLabels(fields)).toThrow(/`multiLabel`/);
});

test.each([
  [['[1, 1, 0]', '[1, 0, 0]', '[0, 0, 1]']],
  [['[1. 1. 0.]', '[1. 0. 0.]', '[0. 0. 1.]']],
  [['[True, True, False]', '[true, false, false]', '(0, 0, 1)']],
  [['110', '100', '001']],
  [['1,1,0', '1,0,0', '0,0,1']],
  [['[0, 1]', '[0]', '[2]']],
])('%j are labels named by their numbers', async (cells) => {
  expect((await read('labels', cells)).map(({ labels }) => labels)).toEqual([['0', '1'], ['0'], ['2']]);
});

test.each([
  [
    ['["a"]', '[]', "['b']"],
    ['a', 'b'],
  ],
  [
    ['[0, 1]', '[1, 0]', '[0, 1]'],
    ['1', '0', '1'],
  ],
  [
    ['{"a": 1, "b": 0}', '{}', '{"a": 0, "b": 1}'],
    ['a', 'b'],
  ],
  [
    ['C#', '#covid', 'COVID-19 (confirmed)'],
    ['C#', '#covid', 'COVID-19 (confirmed)'],
  ],
  [
    ['(0, 10]', '[deleted]', '(1)'],
    ['(0, 10]', '[deleted]', '(1)'],
  ],
])('%j are the single labels %j', async (cells, labels) => {
  expect((await read('label', cells, {})).map(({ label }) => label)).toEqual(labels);
});

test.each([
  ['[[0, 5, "ITEM"]]', /spans within the text/],
  ['[{"start": 0, "end": 5, "labels": ["ITEM"]}]', /spans within the text/],
  ['{"health": 0.8, "money": 0.2}', /scores or counts/],
  ['[0.8, 0.2]', /scores or counts/],
  ['[0, 0, 3, 4]', /tags for each word/],
  ['{"name": "health"}', /keys are not labels/],
  ['["health", "mon', /not well formed/],
  ['["health", "money"]', /several labels.*`multiLabel`/],
  ['{"health": 0, "money": 0}', /no label set/],
])('the label %s is refused, with its line', async (cell, message) => {
  await expect(read('label', ['health', cell, 'money'], {})).rejects.toMatchObject({
    line: 3,
    message: expect.stringMatching(message),
  });
});
