import { expect, test } from '@jest/globals';
import { calledDifferent, simulateModels } from '../../../tools/jest/simulated-models.js';
import * as metrics from './index.js';

const { compareScores, correctPValues, mcnemar, poolScores, scoreClassification, scoreInterval } = metrics;
const skilled = (share, more) => ({ skill: () => share, ...more });
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

test.each([false, true])('the score is the mean of the runs’ own, with multiLabel %s', (multiLabel) => {
  const [folds] = simulateModels([skilled(0.7)], { texts: 60, labels: 9, folds: 2, seeds: 2, multiLabel }, 1);
  const score = multiLabel ? metrics.scoreMultiLabel : scoreClassification;
  for (const metric of ['macroF1', 'microF1', 'accuracy']) {
    const [first, second] = [0, 1].map((seed) =>
      mean(folds.map(({ expected, predicted }) => score(expected, predicted[seed])[metric])),
    );
    expect(scoreInterval(folds, { metric, resamples: 2 })).toMatchObject({
      score: expect.closeTo((first + second) / 2, 12),
      spread: expect.closeTo(Math.abs(first - second) / Math.SQRT2, 12),
    });
  }
  const labels = [...'012345678'];
  const whole = score(
    folds.flatMap(({ expected }) => expected),
    folds.flatMap(({ predicted }) => predicted[0]),
    labels,
  );
  expect(poolScores(folds.map(({ expected, predicted }) => score(expected, predicted[0], labels)))).toEqual({
    ...whole,
    accuracy: expect.closeTo(whole.accuracy, 12),
  });
});

test('on accuracy with one seed, the test is McNemar’s', () => {
  const models = simulateModels([skilled(0.8), skilled(0.74)], { texts: 200, labels: 3 }, 2);
  const marks = models.map(([{ expected, predicted }]) =>
    expected.map((one, at) => one === predicted[0][at]),
  );
  expect(compareScores(...models, { metric: 'accuracy' }).pValue).toBeCloseTo(mcnemar(...marks).pValue, 2);
  expect(compareScores(models[0], models[0])).toEqual({ difference: 0, pValue: 1 });
});

test('a model that never finds the rare label differs in macro-F1, and not in accuracy', () => {
  const expected = Array.from({ length: 200 }, (_, at) => (at < 15 ? 'rare' : 'common'));
  const answering = (rare) => [
    { expected, predicted: [expected.map((_, at) => (at < rare ? 'rare' : 'common'))] },
  ];
  const p = (metric) => compareScores(answering(28), answering(0), { metric, resamples: 999 }).pValue;
  expect(p('accuracy')).toBeGreaterThan(0.5);
  expect(p('macroF1')).toBeLessThan(0.01);
});

test('with three texts a label, the interval of macro-F1 lies around its score', () => {
  const [folds] = simulateModels([skilled(0.7)], { texts: 900, labels: 300 }, 3);
  const { score, interval } = scoreInterval(folds, { resamples: 400 });
  expect(Math.abs(mean(interval) - score)).toBeLessThan(0.1 * (interval[1] - interval[0]));
});

test('Holm’s correction, worked by hand', () => {
  expect(correctPValues([0.01, 0.04, 0.03, 0.005, 0.6])).toEqual(
    [0.04, 0.09, 0.09, 0.025, 0.6].map((p) => expect.closeTo(p, 12)),
  );
});

test('a lucky seed does not make a model better', () => {
  const lucky = skilled(0.75, { seedSpread: 0.1 });
  const design = { texts: 100, labels: 2, seeds: 3 };
  expect(calledDifferent(metrics, [[lucky, lucky], design, 'macroF1'], 100)).toBeLessThanOrEqual(0.06);
});

test('over three seeds, a model that is clearly better is found so', () => {
  const design = { texts: 300, labels: 3, seeds: 3 };
  expect(calledDifferent(metrics, [[skilled(0.85), skilled(0.7)], design, 'macroF1'], 10)).toBeGreaterThan(
    0.7,
  );
});

test('models that were tested on other texts, or with other numbers of seeds, are refused', () => {
  const fold = (expected, ...predicted) => [{ expected, predicted }];
  expect(() => compareScores(fold(['a'], ['a']), fold(['b'], ['a']))).toThrow('same texts');
  expect(() => compareScores(fold(['a'], ['a']), fold(['a'], ['a'], ['a']))).toThrow('number of seeds');
  expect(() => scoreInterval(fold(['a'], []))).toThrow('0 predictions');
});
