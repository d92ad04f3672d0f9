import { expect, it } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';

const path = scratchFolder();
const TEXT = '4 3\nছেলে 1 0 0\nবোন 1 1 0\nরাজা 1 0 0.9\nরানী 1 1 1\n';
const [file, pairs, questions] = Object.entries({
  'words.vec': TEXT,
  'pairs.csv': 'রাজা,রানী,9\nছেলে,রানী,1\nছেলে,নেই,5\n',
  'gender.txt': 'ছেলে বোন রাজা রানী\n',
}).map(([name, text]) => {
  writeFileSync(path(name), text);
  return path(name);
});
const json = (...args: string[]) => JSON.parse(covtinet(['vectors', ...args, '--json']).stdout);

it('gets vectors, and null for an unknown word', () => {
  expect(json('get', file, 'রাজা', 'নেই')).toEqual({ রাজা: [1, 0, 0.9], নেই: null });
});

it('answers queries', () => {
  expect(covtinet(['vectors', 'neighbors', file, 'বোন', '--count', 1]).stdout).toBe('বোন:\nরানী  0.8165\n');
  expect(json('similarity', file, 'ছেলে', 'বোন').similarity).toBeCloseTo(Math.SQRT1_2, 6);
  expect(json('analogy', file, 'ছেলে', 'বোন', 'রাজা').answers[0].word).toBe('রানী');
  expect(covtinet(['vectors', 'neighbors', file, 'নেই'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"নেই"'),
  });
});

it('evaluates one file, and ranks several with their fusion', () => {
  expect(json('evaluate', file, '--pairs', pairs, '--analogies', questions)).toMatchObject({
    pairs: [{ name: 'pairs', spearman: expect.closeTo(1), unknownShare: expect.closeTo(1 / 3) }],
    analogies: { categories: [{ name: 'gender', cosAdd: { ofAll: 1 } }] },
  });
  const { stdout } = covtinet(['vectors', 'evaluate', file, file, '--pairs', pairs, '--fusion', 'concat']);
  expect(stdout).toMatch(/^3\. concat\(.*\) +0\.6667$/m);
});

it('converts to binary and back without loss, and overwrites only with --force', () => {
  expect(json('convert', file, '--out', path('words.bin')).format).toBe('word2vec-binary');
  expect(covtinet(['vectors', 'convert', path('words.bin'), '--out', file]).status).toBe(2);
  expect(covtinet(['vectors', 'convert', path('words.bin'), '--out', file, '--force']).status).toBe(0);
  expect(readFileSync(file, 'utf8')).toBe(TEXT);
});
