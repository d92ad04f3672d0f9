import { expect, test } from '@jest/globals';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readExamples, readTexts, unifyLabels } from './index.js';

const path = scratchFolder();
const ROWS = [
  { text: 'Masks are back, again', label: 'covid' },
  { text: 'টিকার দ্বিতীয় ডোজ শুরু', label: 'covid' },
  { text: 'A late goal; a "fair" result', label: 'other' },
];
const column = (name) => ROWS.map((row) => row[name]);
const linesOf = (label) =>
  ROWS.filter((row) => row.label === label)
    .map(({ text }) => `${text}\r\n\r\n`)
    .join('');
let folders = 0;

/** Writes files into a new folder, and gives the paths of `names` in it. */
function saved(files, names = Object.keys(files)) {
  const folder = String(folders++);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(folder, name)), { recursive: true });
    writeFileSync(
      path(folder, name),
      typeof content === 'string' ? content : JSON.stringify(content, null, folders % 2 ? 2 : 0),
    );
  }
  return names.map((name) => path(folder, name));
}

test.each([
  [
    'a folder for each label',
    {
      'covid/1.txt': `${ROWS[0].text}\n`,
      'covid/2': `\ufeff${ROWS[1].text}`,
      'other/1.txt': ROWS[2].text,
      'other/.DS_Store': '\0',
      README: 'x',
    },
    ['.'],
  ],
  [
    'a folder with a file for each',
    { 'covid.txt': linesOf('covid'), 'other.TXT': linesOf('other'), 'readme.txt': 'x' },
    ['.'],
  ],
  ['those files by name', { 'covid.txt': linesOf('covid'), 'other.txt': linesOf('other') }],
  [
    "fastText's lines",
    { 'data.train': ROWS.map(({ text, label }) => `__label__${label} ${text}\n\n`).join('') },
  ],
  [
    'the same with the label last',
    { 'data.txt': ROWS.map(({ text, label }) => `${text} __label__${label}\r\n`).join('') },
  ],
  ['a JSON list', { 'data.json': ROWS }],
  ['a JSON list under a key', { 'data.json': { version: 1, data: ROWS } }],
  ['JSON columns', { 'data.json': { text: column('text'), label: column('label') } }],
  ["pandas' columns", { 'data.json': { text: { ...column('text') }, label: { ...column('label') } } }],
  ["pandas' index", { 'data.json': { ...ROWS } }],
  [
    "pandas' split",
    { 'data.json': { columns: ['text', 'label'], index: [0, 1, 2], data: ROWS.map(Object.values) } },
  ],
  [
    'JSON Lines called .json',
    { 'data.json': ROWS.map((row) => `${JSON.stringify({ ...row, spans: [{ at: 1 }] })}\n`).join('') },
  ],
])('%s gives the same examples and texts', async (_, files, names = undefined) => {
  const paths = saved(files, names);
  expect(await readExamples(paths)).toMatchObject(ROWS);
  const texts = [];
  for await (const chunk of readTexts(paths)) texts.push(...chunk);
  expect(texts).toEqual(column('text'));
});

test('several fastText labels need the option', async () => {
  const paths = saved({ 'data.txt': '__label__a __label__b one text\n__label__a another\n' });
  expect((await readExamples(paths, { multiLabel: true }))[0]).toEqual({
    text: 'one text',
    labels: ['a', 'b'],
  });
  await expect(readExamples(paths).then(unifyLabels)).rejects.toThrow(/--multi-label/);
});

test('tables in .txt files keep their own labels', async () => {
  const table = Array.from({ length: 8 }, (_, row) => `this is text number ${row}\t${'ab'[row % 2]}\n`).join(
    '',
  );
  expect(unifyLabels(await readExamples(saved({ 'one.txt': table, 'two.txt': table }))).labels).toEqual([
    'a',
    'b',
  ]);
});

test.each([
  [{ 'train/a/1.txt': 'x', 'test/a/1.txt': 'x' }, ['.'], /not one with a .txt file or a folder of texts/],
  [{ 'train/data.csv': 'text,label', 'test/data.csv': 'text,label' }, ['.'], /not one with/],
  [{ 'train.txt': '__label__a x\n', 'test.txt': '__label__a y\n' }, ['.'], /not one with/],
  [{ 'data.json': { train: ROWS, test: ROWS } }, undefined, /several lists of rows: "train", "test"/],
  [{ 'data.json': { text: ['a', 'b'], label: ['x'] } }, undefined, /different lengths/],
])('refusal %#', (files, names, message) =>
  expect(readExamples(saved(files, names))).rejects.toThrow(message),
);
