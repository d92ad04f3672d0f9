import { expect, test } from '@jest/globals';
import { probabilities, Random } from '@covtinet/core';
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inRepository } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { topicExamples } from '../../../tools/jest/topics.js';
import { calibrate } from './calibration.js';
import { familiarityOf, quantilesOf } from './familiarity.js';
import { defineKind, prepareTask, sharedOptions, usualFolds } from './index.js';
import { hashExamples } from './node/hash-examples.js';
import { trainModel } from './node/index.js';

const scratch = scratchFolder();
const taskOf = (examples, options = {}) => prepareTask({ examples }, sharedOptions.parse(options));

test('calibration finds the scale and the shift that drew the labels', () => {
  const random = new Random('calibration');
  const prior = [0.7, 0.2, 0.1];
  const scores = Array.from({ length: 6000 }, () => prior.map(() => 100 * random.normal()));
  const targets = scores.map((row) => {
    let left = random.next();
    const chances = probabilities(row.map((score, label) => 0.02 * score + Math.log(prior[label])));
    return [chances.findIndex((chance) => (left -= chance) < 0)];
  });
  const rows = { targets, weights: targets.map(() => 1) };
  const { scales, shifts } = calibrate(
    { scores, rows },
    { prior, multiLabel: false, usualScale: 1, mayShift: true },
  );
  expect(scales[0]).toBeCloseTo(0.02, 2.7);
  expect(shifts[0] - shifts[2]).toBeCloseTo(Math.log(7), 0.5);
});

test('familiarity is the share of held-out texts that were less typical', () => {
  const quantiles = quantilesOf(Array.from({ length: 1001 }, (_, at) => (at / 1000) ** 2));
  expect([-1, 0.01, 0.3, 2].map((value) => familiarityOf(value, quantiles))).toEqual([
    0,
    expect.closeTo(0.1),
    expect.closeTo(Math.sqrt(0.3)),
    1,
  ]);
});

test('balanced class weights are n / (labels · count)', () => {
  const examples = [...'aaab'].map((label, row) => ({ text: `text ${row}`, label }));
  expect(taskOf(examples, { classWeights: 'balanced' }).train.weights).toEqual(
    [4 / 6, 4 / 6, 4 / 6, 2].map((weight) => expect.closeTo(weight)),
  );
});

test('folds keep repeats together, hold every text of a rare label, and never the only one', () => {
  const rare = Array.from({ length: 10 }, (_, row) => ({ text: `rare ${row}`, label: 'rare' }));
  const repeats = ['Twice!', 'twice'].map((text) => ({ text, label: 'rare' }));
  const task = taskOf([...topicExamples(3000), ...rare, ...repeats, { text: 'lone', label: 'lone' }]);
  const folds = usualFolds(task, 1).map((rows) => rows.map((row) => task.train.texts[row]));
  expect(folds.flat().filter((text) => text.startsWith('rare '))).toHaveLength(10);
  expect(folds.find((texts) => texts.includes('twice'))).toContain('Twice!');
  expect(folds.flat()).not.toContain('lone');
});

test('the hash follows texts, labels, weights and order, but not ids', () => {
  const [a, b] = topicExamples(2);
  const hashes = [
    [a, b],
    [b, a],
    [{ ...a, label: 'x' }, b],
    [{ ...a, sampleWeight: 2 }, b],
  ].map(hashExamples);
  expect(new Set(hashes).size).toBe(4);
  expect(hashExamples([{ ...a, id: '7' }, b])).toBe(hashes[0]);
});

test('a fit that never yields leaves the event loop free, and stops on its signal', async () => {
  writeFileSync(
    scratch('catalog.mjs'),
    `import { defineKind } from '${pathToFileURL(inRepository('packages/classifiers-core/dist/index.js'))}';
    const fit = (task, settings, { onProgress }) => { onProgress({ type: 'note', message: 'Begun.' }); for (;;); };
    export const catalog = { kinds: [defineKind({ name: 'endless', options: {}, fit })] };`,
  );
  const catalog = {
    url: pathToFileURL(scratch('catalog.mjs')),
    kinds: [defineKind({ name: 'endless', options: {} })],
  };
  const stopper = new AbortController();
  const onProgress = () => setTimeout(() => stopper.abort(new Error('enough')));
  await expect(trainModel(catalog, topicExamples(9), { signal: stopper.signal, onProgress })).rejects.toThrow(
    'enough',
  );
});
