import { expect, test } from '@jest/globals';
import { existsSync, readFileSync } from 'node:fs';
import { optionsPage } from '../../../tools/build/options-page.js';
import { inRepository } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { KINDS } from './catalog.js';
import { predictRows, trainFiles, writePredictions } from './index.js';

const path = scratchFolder();
const sample = inRepository('apps/experiment-runner/sample/covid-bengali.csv');

test('an unknown option is refused before anything is read or written', async () => {
  await expect(trainFiles(sample, path('out'), { model: 'svm', textColum: 1 })).rejects.toThrow('textColum');
  await expect(trainFiles(sample, path('out'), { model: 'svm', checkpoint: 'x' })).rejects.toThrow(
    'checkpoint',
  );
  expect(() => predictRows({}, sample, { topp: 2 })).toThrow('"topp"');
  await expect(writePredictions({}, sample, path('out.csv'), { forced: true })).rejects.toThrow('"forced"');
  expect([path('out'), path('out.csv')].filter(existsSync)).toEqual([]);
});

test('docs/options.md is current; "npm run schema" writes it', () => {
  expect(readFileSync(inRepository('docs/options.md'), 'utf8')).toBe(optionsPage(KINDS));
});
