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
    /--multi-label/,
  );
  const fields = await read('label', ['health;travel', 'health', 'money'], {});
  expect(() => unifyLabels(fields)).toThrow(/--multi-label/);
});
