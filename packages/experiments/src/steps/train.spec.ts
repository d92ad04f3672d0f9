import { expect, test } from '@jest/globals';
import { evaluate, load } from '@covtinet/classify';
import { readModel } from '@covtinet/core/node';
import { mkdirSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { noisyExamples } from '../../../../tools/jest/study.js';
import { runStudy } from '../index.js';
import { refit } from './train.js';

const path = scratchFolder();

test('refitting a vote trains each member on the final rows, and scores what is saved', async () => {
  const fold = { train: noisyExamples(60), valid: [], test: noisyExamples(33, 2) };
  writeFileSync(path('fold-final.json'), JSON.stringify(fold));
  mkdirSync(path('step'));
  const members = ['svm', 'naive-bayes'].map((model) => ({ options: { model }, vectors: [] }));
  const { test: scores } = await refit(
    { data: { path: path() }, members, rule: 'average' },
    { folder: path('step'), checkpoint: path('checkpoint'), engine: { threads: 1 }, control: {} },
  );
  const stored = await readModel(path('step/model'));
  expect(stored.members.map(({ manifest }) => [manifest.kind, manifest.training.trainedOn])).toEqual([
    ['svm', 60],
    ['naive-bayes', 60],
  ]);
  await using model = await load(path('step/model'), { threads: 1 });
  expect(scores.confusion).toEqual((await evaluate(model, fold.test)).confusion);
});

test('runStudy refuses an option that it does not have', async () => {
  await expect(runStudy('study.yaml', path('out'), { job: 2 })).rejects.toThrow('"job"');
});
