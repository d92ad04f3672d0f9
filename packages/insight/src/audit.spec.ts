import { expect, test } from '@jest/globals';
import { mixedTopicExamples, topicExamples } from '../../../tools/jest/topics.js';
import { findSuspects } from './find-suspects.js';
import { audit } from './index.js';
import { chooseJudges } from './out-of-fold.js';

const QUICK = { encoder: 'none', threads: 1 };
const verdicts = (suspects) =>
  suspects.map(({ row, label, suggested }) => [row, label, suggested]).sort(([a], [b]) => a - b);

test('finds flipped and mistyped labels, and numbers rows as they were given', async () => {
  const examples = topicExamples(150);
  examples[0] = { text: ' ', label: 'sport' };
  examples[3] = { ...examples[3], label: 'food' };
  examples[50] = { ...examples[50], label: 'sport' };
  examples[100] = { ...examples[100], label: 'fod' };
  const found = await audit(examples, { ...QUICK, count: 3 });
  expect(verdicts(found.suspects)).toEqual([
    [4, 'food', 'sport'],
    [51, 'sport', 'weather'],
    [101, 'fod', 'food'],
  ]);
  expect(found).toMatchObject({ examples: 149, conflicting: 0, models: ['svm'] });
  expect(found.doubted).toBeLessThan(8);
});

test('copies of a wrong row do not vouch for each other', async () => {
  const wrong = { text: 'zebra quartz xylophone goal referee', label: 'food' };
  const { suspects } = await audit([...Array(5).fill(wrong), ...topicExamples(90)], { ...QUICK, count: 5 });
  expect(verdicts(suspects)).toEqual([1, 2, 3, 4, 5].map((row) => [row, 'food', 'sport']));
});

test('finds a missing label among several', async () => {
  const examples = mixedTopicExamples(200).with(7, {
    text: 'rain storm cloud flood goal match team coach',
    labels: ['sport'],
  });
  const { suspects } = await audit(examples, { ...QUICK, count: 1 });
  expect(verdicts(suspects)).toEqual([[8, 'sport', 'sport;weather']]);
});

test('repeats with other labels are all listed, and outvote an unsure model', () => {
  const texts = ['Same text', 'same text!', 'other', 'same  text'];
  const scores = {
    labels: ['a', 'b'],
    targets: [[0], [1], [0], [1]],
    probabilities: texts.map(() => [0.6, 0.4]),
  };
  const suspects = findSuspects(texts, scores);
  expect(verdicts(suspects)).toEqual([
    [1, 'a', 'b'],
    [2, 'b', 'b'],
    [4, 'b', 'b'],
  ]);
  expect(suspects[0]).toMatchObject({ row: 1, repeats: { a: 1, b: 2 } });
  expect(suspects[0].suspicion).toBeCloseTo((0.4 * 81) / (0.4 * 81 + 0.6));
  expect(suspects[1].suspicion).toBeCloseTo(0.6);
});

test.each([
  [{}, ['svm', 'encoder']],
  [{ cost: 1 }, ['svm']],
  [{ maxLength: 32 }, ['encoder']],
  [{ smoothing: 2 }, ['naive-bayes']],
  [{ model: 'cnn', validFraction: 0.2 }, ['cnn']],
])('%j is judged by %j', (options, models) => {
  expect(chooseJudges(options).map((judge) => judge.options.model)).toEqual(models);
});

test.each([
  [{ tuningEpochs: 2 }, 'has learnt the labels'],
  [{ validFraction: 0.2 }, 'needs no validation'],
  [{ resume: true }, 'keeps no run'],
  [{ model: 'svm', epochs: 2 }, 'svm takes no `epochs`'],
  [{ encoder: 'hf:x', cost: 2 }, 'encoder takes no `cost`'],
  [{ folds: 1 }, '`folds`'],
])('%j is refused', (options, message) => expect(audit(topicExamples(9), options)).rejects.toThrow(message));
