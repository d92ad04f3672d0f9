import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readAnswers, readCells, readExamples, readRows, readTexts } from './index.js';

const scratch = scratchFolder();
function save(name: string, content: string | Uint8Array) {
  writeFileSync(scratch(name), content);
  return scratch(name);
}
async function all<Item>(chunks: AsyncIterable<Item[]>) {
  const items: Item[] = [];
  for await (const chunk of chunks) items.push(...chunk);
  return items;
}

test('a table gives one row a row, with its id, line and cells', async () => {
  expect(await all(readRows(save('a.csv', 'id,Tweet,__proto__\n7,"a\nb",x\n\n8,,y\n')))).toEqual([
    { id: '7', text: 'a\nb', line: 2, cells: JSON.parse('{"id":"7","Tweet":"a\\nb","__proto__":"x"}') },
    { id: '8', text: '', line: 5, cells: JSON.parse('{"id":"8","Tweet":"","__proto__":"y"}') },
  ]);
});

test.each([
  ['a.txt', 'text\r\n\r\n"one, two\nthree', ['text', '', '"one, two', 'three']],
  ['a.txt', 'id\ttext\n1\tone\n', ['one']],
  ['a.csv', 'text\none, two\n\n"three, four"\nnews, five\n', ['one, two', '', 'three, four', 'news, five']],
  ['a.csv', 'My export\ntext\none\n', ['one']],
  ['a.csv', 'ভালো\nএক, দুই\nতিন\n', ['ভালো', 'এক, দুই', 'তিন']],
  ['a.tsv', '1\tthe first text\n2\t\n3\tthe third\n', ['the first text', '', 'the third']],
  ['a.csv', 'text\n', []],
  ['a.txt', '', []],
])('%s holding %j', async (name, content, texts) => {
  expect((await all(readRows(save(name, content)))).map(({ text }) => text)).toEqual(texts);
});

test("a stream's line comes before the next is typed", async () => {
  const input = new PassThrough();
  const rows = readRows(input);
  input.write('এক\nদু');
  expect((await rows.next()).value).toEqual([{ text: 'এক', line: 1, cells: { text: 'এক' } }]);
  input.end('ই');
  expect(await all(rows)).toMatchObject([{ text: 'দুই', line: 2 }]);
});

test('a stream is a table once a column is named', async () => {
  const input = Readable.from(['n\tsaid\n1\t"Go', ' home\n2\tno\n']);
  expect(await all(readRows(input, { textColumn: 'said' }))).toMatchObject([
    { text: '"Go home' },
    { text: 'no' },
  ]);
});

test('a reader that stops early closes the stream, and a signal stops the reader', async () => {
  const input = new PassThrough();
  input.write('one\n');
  for await (const rows of readRows(input)) if (rows.length > 0) break;
  expect(input.destroyed).toBe(true);
  const signal = AbortSignal.abort(new Error('Stopped'));
  await expect(all(readRows(save('a.txt', 'one\n'), { signal }))).rejects.toThrow('Stopped');
});

test('a corpus is the filled lines of text files and the texts of tables', async () => {
  const files = [save('c.txt.gz', gzipSync('one\n \ntwo\n')), save('c.csv', 'id,body\n1,three\n2,\n')];
  expect(await all(readTexts(files, { textColumn: 'body' }))).toEqual(['one', 'two', 'three']);
});

test('an endless corpus line comes in parts, with every word whole', async () => {
  const line = 'several words '.repeat(200_000);
  const parts = await all(readTexts(save('line.txt', line)));
  expect(parts.length).toBeGreaterThan(1);
  expect(parts.join(' ').trimEnd() === line.trimEnd()).toBe(true);
});

test('every reader refuses an option that it does not have', async () => {
  const typo = { textColum: 'body' };
  for (const read of [readRows, readTexts, readCells])
    await expect(Array.fromAsync(read('any.csv', typo))).rejects.toThrow('textColum');
  for (const read of [readExamples, readAnswers])
    await expect(read('any.csv', typo)).rejects.toThrow('textColum');
});

test('readCells gives cells as they stand', async () => {
  expect(await all(readCells(save('a.csv', 'Title\na;b\nc;d\ne;f\ng;h\n')))).toHaveLength(5);
  expect(await all(readCells(save('a.jsonl', '{"a": 1}')))).toEqual([
    { line: 0, cells: ['a'] },
    { line: 1, cells: ['1'] },
  ]);
  expect(await all(readCells(save('a.txt', 'a,b\n')))).toEqual([{ line: 1, cells: ['a,b'] }]);
});
