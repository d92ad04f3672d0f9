import { readVectors } from '@covtinet/embeddings-core';
import { expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asCsv, topicExamples, topicGap } from '../../../../tools/jest/topics.js';

const path = scratchFolder();
const examples = topicExamples(3000);
writeFileSync(path('corpus.txt'), examples.map(({ text }) => `${text}\n`).join(''));
writeFileSync(path('corpus.csv'), asCsv(examples));

const embed = (method, corpus, out, ...flags) =>
  covtinet(['embed', method, path(corpus), '--out', path(out), '--dim', 16, '--threads', 1, ...flags]);

test.each([
  ['word2vec', 'word2vec.vec', ['--sample', 0]],
  ['fasttext', 'fasttext.bin', ['--sample', 0, '--buckets', 5000]],
  ['glove', 'glove.bin', ['--x-max', 100]],
])('%s gives the same bytes from plain text and from a table', async (method, out, flags) => {
  const { stdout } = embed(method, 'corpus.txt', out, '--json', ...flags);
  expect(JSON.parse(stdout)).toMatchObject({ method, words: 36, dim: 16 });
  expect(topicGap(await readVectors(path(out)))).toBeGreaterThan(0.3);
  expect(embed(method, 'corpus.csv', `table-${out}`, ...flags).status).toBe(0);
  expect(readFileSync(path(`table-${out}`)).equals(readFileSync(path(out)))).toBe(true);
});

test('the corpus is never overwritten', () => {
  const before = readFileSync(path('corpus.txt'), 'utf8');
  expect(embed('glove', 'corpus.txt', 'corpus.txt', '--force').status).toBe(2);
  expect(readFileSync(path('corpus.txt'), 'utf8')).toBe(before);
});

test("GloVe's memory needs its unit", () => {
  const { status, stderr } = embed('glove', 'corpus.txt', 'sized.vec', '--memory', 512);
  expect([status, stderr]).toEqual([2, expect.stringContaining('with its unit, such as 4GB')]);
  expect(embed('glove', 'corpus.txt', 'sized.vec', '--memory', '512MB', '--epochs', 1).status).toBe(0);
});
