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
const paired = (name) => ({
  [`${name}_text.txt`]: column('text').join('\n'),
  [`${name}_labels.txt`]: `${column('label').join('\r\n')}\r\n\r\n`,
});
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
  ['a file of texts beside one of labels', paired('train'), ['.']],
  [
    'a tab before a fastText label',
    { 'data.txt': ROWS.map(({ text, label }) => `${text}\t__label__${label}\n`).join('') },
  ],
  [
    'a comma after it',
    { 'data.txt': ROWS.map(({ text, label }) => `__label__${label} , ${text}\n`).join('') },
  ],
  [
    'such labels in a table',
    { 'data.tsv': ROWS.map(({ text, label }, id) => `${id}\t${text}\t__label__${label}\n`).join('') },
  ],
  [
    'such labels before another column',
    { 'data.tsv': ROWS.map(({ text, label }, id) => `${text}\t__label__${label}\t${id}\n`).join('') },
  ],
  ['JSON pairs', { 'data.json': ROWS.map(Object.values) }],
  ['JSON pairs under a header', { 'data.json': { data: [['text', 'label'], ...ROWS.map(Object.values)] } }],
  [
    'a JSON pair a line',
    { 'data.jsonl': ROWS.map((row) => `${JSON.stringify(Object.values(row))}\n`).join('') },
  ],
  [
    "spaCy's pairs",
    {
      'data.json': ROWS.map(({ text, label }) => [
        text,
        { cats: { covid: label === 'covid', other: label === 'other' } },
      ]),
    },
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
  await expect(readExamples(paths).then(unifyLabels)).rejects.toThrow(/`multiLabel`/);
});

test('commas between fastText labels belong to none of them', async () => {
  const paths = saved({ 'data.txt': '__label__a, __label__b,__label__c one, two\nthree __label__a four\n' });
  expect(await readExamples(paths, { multiLabel: true })).toEqual([
    { text: 'one, two', labels: ['a', 'b', 'c'] },
    { text: 'three four', labels: ['a'] },
  ]);
});

const OTHERS = [{ text: 'Left for training', label: 'other' }];
const inSplit = (rows, split) => rows.map((row) => ({ ...row, split }));

test.each([
  [
    'JSON pairs',
    { 'data.json': { train: OTHERS.map(Object.values), dev: ROWS.map(Object.values) } },
    ['data.json'],
  ],
  [
    'JSON columns',
    {
      'data.json': {
        train: { text: ['x'], label: ['y'] },
        dev: { text: column('text'), label: column('label') },
      },
    },
    ['data.json'],
  ],
  ['paired files', { 'train_text.txt': 'x', 'train_labels.txt': 'y', ...paired('val') }, ['.']],
  ['tables', { 'train.json': OTHERS, 'validation.json': ROWS }, ['.']],
  [
    'folders',
    { 'train/a.txt': 'x', 'dev/covid.txt': linesOf('covid'), 'dev/other.txt': linesOf('other') },
    ['.'],
  ],
])('splits as %s are refused until one is chosen', async (_, files, names) => {
  const paths = saved(files, names);
  await expect(readExamples(paths)).rejects.toThrow(/several splits: .*"train.*`split`/);
  await expect(readExamples(paths, { split: 'test' })).rejects.toThrow('no one split "test"');
  expect(await readExamples(paths, { split: 'valid' })).toMatchObject(ROWS);
});

test('a split may be chosen by a column', async () => {
  const paths = saved({ 'data.json': [...inSplit(OTHERS, 'train'), ...inSplit(ROWS, 'test')] });
  expect(await readExamples(paths, { split: 'test' })).toEqual(ROWS);
});

test('a file of texts and one of labels may be named', async () =>
  expect(await readExamples(saved(paired('train')))).toMatchObject(ROWS));

test('a label may be called train', async () => {
  const examples = await readExamples(
    saved({ 'train.txt': 'On the rails', 'bus.txt': 'On the road' }, ['.']),
  );
  expect(examples.map(({ label }) => label)).toEqual(['bus', 'train']);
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
  [{ 'train/a/1.txt': 'x', 'test/a/1.txt': 'x' }, ['.'], /several splits: "test", "train"/],
  [{ 'a/data.csv': 'text,label', 'b/data.csv': 'text,label' }, ['.'], /not one with a .txt file or a folder/],
  [{ 'one.txt': '__label__a x\n', 'two.txt': '__label__a y\n' }, ['.'], /not one with/],
  [{ 'data.json': { train: ROWS, test: ROWS } }, undefined, /several splits: "train", "test"/],
  [{ 'train.txt': 'x\n', 'dev.txt': 'y\n' }, undefined, /"train", "dev" are of a data set's parts/],
  [{ 'part-1.txt': 'x\n', 'part-2.txt': 'y\n' }, ['.'], /are not labels/],
  [{ 'news.txt': 'x\n', 'labels.txt': 'y\n' }, ['.'], /are not labels/],
  [{ 'texts.txt': 'x\ny\n', 'labels.txt': 'a\n' }, ['.'], /has 1 line, but texts.txt has 2/],
  [{ 'data.json': { text: ['a', 'b'], label: ['x'] } }, undefined, /different lengths/],
])('refusal %#', (files, names, message) =>
  expect(readExamples(saved(files, names))).rejects.toThrow(message),
);
