import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readExamples, readRows } from './index.js';

const path = scratchFolder();
const CELLS = {
  head: (row) => `Head of story ${row}`,
  body: (row) => `The body of story ${row} runs on`,
  long: (row) => `Story ${row}${' and on'.repeat(60)}`,
  same: () => 'World news',
  name: (row) => `Writer Number${row}`,
  link: (row) => `https://example.com/${row}`,
  date: (row) => `2020-03-${10 + (row % 10)}`,
  class: (row) => row % 3,
  spill: (row) => (row === 5 ? 'and a tail that ran over its comma' : ''),
};

function saved(header, kinds) {
  const rows = Array.from({ length: 30 }, (_, row) => kinds.split(' ').map((kind) => CELLS[kind](row)));
  writeFileSync(path('data.csv'), [header, ...rows].join('\n'));
  return path('data.csv');
}

test.each([
  ['title,text,label', 'head body class', 'head body'],
  ['content,label,Headline', 'body class head', 'head body'],
  ['class,title,description', 'class head body', 'head body'],
  ['review_title,review_body,rating', 'head body class', 'head body'],
  ['author,url,date,source,title,text,label', 'name link date same head body class', 'head body'],
  ['author,url,date,source,text,label', 'name link date name body class', 'body'],
  ['job_title,text,label', 'head body class', 'body'],
  ['subject,text,label', 'same body class', 'body'],
  ['title,text,label', 'head long class', 'head long'],
  ['title,text,label', 'same body class', 'same body'],
  ['Subject,Message,label', 'head body class', 'head body'],
  ['title,comments,label', 'body class class', 'body'],
  ['title,author,label', 'body same class', 'body'],
  ['v1,v2,,', 'class body spill spill', 'body'],
  ['0,1', 'body class', 'body'],
  ['0, 1.0', 'body class', 'body'],
])('under %s (%s), training and prediction both read %s', async (header, kinds, read) => {
  const file = saved(header, kinds);
  const texts = Array.from({ length: 30 }, (_, row) =>
    read
      .split(' ')
      .map((kind) => CELLS[kind](row))
      .join(' '),
  );
  expect((await readExamples(file)).map(({ text }) => text)).toEqual(texts);
  expect((await Array.fromAsync(readRows(file))).flat().map(({ text }) => text)).toEqual(texts);
});

test('a note says that a title is read', async () => {
  const notes = [];
  await readExamples(saved('title,text,label', 'head body class'), {
    onProgress: (event) => notes.push(event.message),
  });
  expect(notes.join()).toMatch('"title" followed by "text"');
});

test('a title that repeats is the label where nothing else can be', async () => {
  expect((await readExamples(saved('title,text', 'same body')))[0]).toEqual({
    text: CELLS.body(0),
    label: 'World news',
  });
});

test.each(['premise,hypothesis', 'sentence1,sentence2', 'text,text_pair'])(
  '%s is refused as a pair',
  async (pair) => {
    const file = saved(`${pair},label`, 'head body class');
    await expect(readExamples(file)).rejects.toThrow('a pair of texts');
    expect(await readExamples(file, { textColumn: [1, 2] })).toHaveLength(30);
  },
);
