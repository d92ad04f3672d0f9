import { expect, test } from '@jest/globals';
import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readCorpus } from './read-corpus.js';

const path = scratchFolder();
const missing = () => Promise.reject(Object.assign(new Error('absent'), { code: 'ERR_MODULE_NOT_FOUND' }));
const read = async (name, load = missing) => (await Array.fromAsync(readCorpus(path(name), {}, load))).flat();

test('plain text is read without the table readers', async () => {
  writeFileSync(path('a.txt'), '\uFEFFone, two\r\n\r\nthree');
  writeFileSync(path('a.txt.gz'), gzipSync('চার\n'));
  expect(await read('a.*')).toEqual(['one, two', 'three', 'চার']);
});

test.each([
  ['rows.csv', 'one\ntwo\n'],
  ['json.txt', '{"text": "one"}\n'],
  ['excel.txt', 'text\tlabel\none\tyes\n'],
])('%s is a table, so the missing package is named', async (name, content) => {
  writeFileSync(path(name), content);
  await expect(read(name)).rejects.toThrow(/is a table.*npm install @covtinet\/datasets/s);
});

test('so it is for a folder, but not when the package fails in another way', async () => {
  mkdirSync(path('folder'));
  await expect(read('folder')).rejects.toThrow(/is a folder.*npm install @covtinet\/datasets/s);
  await expect(read('folder', () => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
});
