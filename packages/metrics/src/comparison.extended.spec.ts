import { expect, test } from '@jest/globals';
import { runReference } from '../../../tools/jest/references.js';
import { simulateModels } from '../../../tools/jest/simulated-models.js';
import { compareScores, scoreInterval } from './index.js';

const RESAMPLES = 9999;

test.each([
  ['accuracy', { texts: 200, labels: 2 }],
  ['macroF1', { texts: 200, labels: 4, skew: 1 }],
  ['microF1', { texts: 150, labels: 4, multiLabel: true }],
  ['macroF1', { texts: 150, labels: 3, folds: 2, seeds: 4 }],
])('the interval and the test of %s agree with SciPy’s: %j', (metric, design) => {
  const models = simulateModels([{ skill: () => 0.8, seedSpread: 0.02 }, { skill: () => 0.75 }], design, 1);
  const theirs = runReference('score_uncertainty.py', [metric, RESAMPLES], models);
  const options = { metric, resamples: RESAMPLES };
  const { score, interval } = scoreInterval(models[0], options);
  expect(score).toBeCloseTo(theirs.score, 10);
  for (const end of [0, 1]) expect(Math.abs(interval[end] - theirs.interval[end])).toBeLessThan(0.006);
  // Both are estimates, and this is four standard errors of their difference.
  const margin = 4 * Math.sqrt((3 * theirs.pValue * (1 - theirs.pValue)) / RESAMPLES);
  expect(Math.abs(compareScores(...models, options).pValue - theirs.pValue)).toBeLessThan(margin);
});
