import { expect, test } from '@jest/globals';
import { bootstrapInterval, mcnemar, scoreAgreement, scoreClassification } from './index.js';

const repeat = (...runs) => runs.flatMap(([value, count]) => Array(count).fill(value));

test("the interval of an accuracy is the binomial's", () => {
  const [expected, predicted] = [repeat(['a', 1000]), repeat(['a', 800], ['b', 200])];
  const margin = 1.96 * Math.sqrt((0.8 * 0.2) / 1000);
  const interval = bootstrapInterval(expected, predicted, (...pair) => scoreClassification(...pair).accuracy);
  expect(interval).toEqual([expect.closeTo(0.8 - margin, 2), expect.closeTo(0.8 + margin, 2)]);
});

test("McNemar's test is exact, for few disagreements or thousands", () => {
  expect(mcnemar(repeat([true, 7]), repeat([false, 5], [true, 2]))).toEqual({
    onlyFirst: 5,
    onlySecond: 0,
    pValue: expect.closeTo(2 / 32, 12),
  });
  expect(mcnemar([true], [true]).pValue).toBe(1);
  // 98 apart is 1.96 standard deviations of 10,000 tosses.
  expect(
    mcnemar(repeat([true, 5098], [false, 4902]), repeat([false, 5098], [true, 4902])).pValue,
  ).toBeCloseTo(0.051, 3);
});

test("the CovTiNet paper's annotator counts give kappa 0.8275", () => {
  const first = repeat(['yes', 12_420 + 2175], ['no', 2431 + 140_745]);
  const second = repeat(['yes', 12_420], ['no', 2175], ['yes', 2431], ['no', 140_745]);
  expect(scoreAgreement([first, second]).kappa).toBeCloseTo(0.8275, 4);
});

test("Fleiss' kappa uses the pooled shares, and one label for everything has none", () => {
  // Two of three items are unanimous: agreement 7/9, and by chance (5/9)² + (4/9)².
  expect(scoreAgreement(['aba', 'aba', 'abb'].map((labels) => [...labels])).kappa).toBeCloseTo(
    (7 / 9 - 41 / 81) / (1 - 41 / 81),
    12,
  );
  expect(
    scoreAgreement([
      ['a', 'a'],
      ['a', 'a'],
    ]),
  ).toEqual({ kappa: null, agreement: 1, items: 2 });
});
