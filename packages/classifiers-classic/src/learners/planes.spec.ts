import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import * as fc from 'fast-check';
import { RowWriter } from '../sparse-rows.js';
import { logistic } from './logistic.js';
import { Planes } from './planes.js';
import { svm } from './svm.js';

const WIDTH = 6;
const product = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);

/** Random rows, some of them empty, both sparse and dense with their 1 for the bias. */
function randomRows(count, random) {
  const dense = Array.from({ length: count }, () =>
    Array.from({ length: WIDTH }, () => (random.below(3) ? 0 : Math.fround(random.normal()))),
  );
  const writer = new RowWriter();
  for (const row of dense) {
    row.forEach((value, column) => value && writer.push(column, value));
    writer.endRow();
  }
  return { rows: writer.finish(WIDTH), dense: dense.map((row) => [...row, 1]) };
}

const planesOf = ({ planes: { data, shape } }) =>
  Array.from({ length: shape[0] }, (_, plane) => [
    ...data.subarray(plane * shape[1], (plane + 1) * shape[1]),
  ]);

test('any number of planes score and learn as dense ones do', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(), (count, seed) => {
      const random = new Random(seed);
      const { rows, dense } = randomRows(5, random);
      const planes = new Planes(rows, count);
      const plain = Array.from({ length: count }, () => Array(WIDTH + 1).fill(0));
      const near = (values) => values.map((value) => expect.closeTo(value, 4));
      dense.forEach((x, row) => {
        planes.score(row);
        expect([...planes.numbers]).toEqual(near(plain.map((plane) => product(plane, x))));
        plain.forEach((plane, k) => {
          planes.numbers[k] = random.below(2) * random.normal();
          x.forEach((value, column) => (plane[column] += planes.numbers[k] * value));
        });
        planes.add();
      });
      expect(planesOf(planes.stored())).toEqual(plain.map(near));
    }),
    { numRuns: 20 },
  );
});

test('weights that do not fit are refused', () => {
  expect(() => new Planes(new RowWriter().finish(2 ** 24), 64)).toThrow(/over 4 GiB/);
});

const sigmoid = (z) => 1 / (1 + Math.exp(-z));
/** The slope of each loss in the score of label `k`. */
const SLOPES = {
  hinge: (z, k, y) => -2 * (2 * y - 1) * Math.max(0, 1 - (2 * y - 1) * z[k]),
  softmax: (z, k, y) => Math.exp(z[k]) / z.reduce((total, one) => total + Math.exp(one), 0) - y,
  sigmoid: (z, k, y) => sigmoid(z[k]) - y,
};

test.each([
  ['hinge', svm, false],
  ['softmax', logistic, false],
  ['sigmoid', logistic, true],
])('with 20 labels, the gradient of the %s objective ends near zero', async (loss, learner, multiLabel) => {
  const [random, classes, cost] = [new Random(1), 20, 0.5];
  const { rows, dense } = randomRows(100, random);
  const targets = dense.map(() => [random.below(classes)]);
  const weights = dense.map(() => 0.2 + 2 * random.next());
  const problem = { rows, targets, weights, members: [...dense.keys()], classes, multiLabel };
  const planes = planesOf(learner.fit({ ...problem, settings: { cost, seed: 1 }, report() {} }));
  const steepest = (found) => {
    const scores = dense.map((x) => found.map((plane) => product(plane, x)));
    const gradient = found.flatMap((plane, k) => {
      const slopes = scores.map((z, row) => weights[row] * SLOPES[loss](z, k, Number(targets[row][0] === k)));
      const along = (column) => dense.map((x) => x[column]);
      return plane.map((weight, column) => weight + cost * product(slopes, along(column)));
    });
    return Math.hypot(...gradient);
  };
  expect(steepest(planes) / steepest(planes.map((plane) => plane.map(() => 0)))).toBeLessThan(0.01);
});

test('a logistic fit with a high cost stays settled where repeated texts disagree', async () => {
  const [writer, count] = [new RowWriter(), 60];
  // Rows 0 and 1 are one text. Each of the others has a feature of its own.
  for (let row = 0; row < count; row++) {
    writer.push(Math.max(1, row), 3);
    writer.endRow();
  }
  const members = [...Array(count).keys()];
  const targets = members.map((row) => [row % 3]);
  const problem = {
    rows: writer.finish(count),
    targets,
    weights: members.map(() => 1),
    members,
    classes: 3,
    multiLabel: false,
    report() {},
  };
  for (let seed = 0; seed < 5; seed++) {
    const planes = planesOf(logistic.fit({ ...problem, settings: { cost: 1000, seed } }));
    // At the optimum, the scores are near the logarithm of the cost.
    expect(Math.max(...planes.flat().map(Math.abs))).toBeLessThan(10);
  }
});
