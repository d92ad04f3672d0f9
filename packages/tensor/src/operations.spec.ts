import { describe, expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import * as fc from 'fast-check';
import { differentiable, spreadValues } from '../../../tools/jest/operations.js';
import * as t from './index.js';

const backend = await t.openBackend({ threads: 2 });
const oneThread = await t.openBackend({ threads: 1 });

async function compute(outputs, feeds = {}, seed = '') {
  const program = await backend.compile(outputs);
  const values = await program.run(feeds, seed);
  await program.dispose();
  return values.map(({ data }) => [...data]);
}

const GRADIENTS = differentiable(t);

describe('gradients equal finite differences', () => {
  test.each(Object.keys(GRADIENTS))('%s', async (name) => {
    const [shapes, operation] = GRADIENTS[name];
    const inputs = shapes.map((shape, index) => t.input(`x${index}`, shape));
    const y = operation(...inputs);
    const forward = await oneThread.compile([y]);
    const backward = await backend.compile(
      t.gradients(t.multiply(y, t.derived(y.shape, 'float32', [], weigh)), inputs),
    );
    function weigh({ extent }) {
      return spreadValues(new Random('weights'), y.shape.map(extent));
    }
    const extent = fc.integer({ min: 1, max: 3 });
    const property = fc.property(fc.record({ n: extent, m: extent }), fc.nat(), async (extents, seed) => {
      const random = new Random(seed);
      const values = shapes.map((shape) =>
        spreadValues(
          random,
          shape.map((dim) => extents[dim] ?? dim),
        ),
      );
      const feeds = Object.fromEntries(values.map((value, index) => [`x${index}`, value]));
      const loss = async () => {
        const [{ data, shape }] = await forward.run(feeds);
        const weights = spreadValues(new Random('weights'), shape).data;
        return data.reduce((total, value, index) => total + value * weights[index], 0);
      };
      const slopes = await backward.run(feeds);
      for (const [which, { data, shape }] of values.entries()) {
        expect(slopes[which].shape).toEqual(shape);
        for (const [index, value] of [...data].entries()) {
          data[index] = value + 0.005;
          const above = await loss();
          data[index] = value - 0.005;
          const below = await loss();
          data[index] = value;
          expect(Math.abs(slopes[which].data[index] - (above - below) / 0.01)).toBeLessThan(1e-3);
        }
      }
    });
    await fc.assert(property, { numRuns: 4 });
    await Promise.all([forward.dispose(), backward.dispose()]);
  });
});

test('values are those worked out by hand', async () => {
  const x = t.constant(Float32Array.of(1, -2, 3, 4, 0, -1), [2, 3]);
  const cases = [
    [t.matmul(x, x, { transposeB: true }), [14, 1, 1, 17]],
    [t.max(x, 0), [4, 0, 3]],
    [t.argMax(x, 1), [2, 0]],
    [t.sum(x, [1]), [2, 3]],
    [t.relu(x), [1, 0, 3, 4, 0, 0]],
    [t.transpose(x, [1, 0]), [1, 4, -2, 0, 3, -1]],
    [t.pad(t.slice(x, 1, 1, 1), 0, 1, 0), [0, -2, 0]],
    [t.add(t.range(3), 1), [1, 2, 3]],
    [t.divide(t.subtract(x, 1), 2), [0, -1.5, 1, 1.5, -0.5, -1]],
  ];
  expect(await compute(cases.map(([tensor]) => tensor))).toEqual(cases.map(([, expected]) => expected));
});

test('the gradient of a gather loses no update when many indices repeat, on 2 threads', async () => {
  const [rows, width, count] = [500, 128, 20_000];
  const [table, ids] = [t.input('table', [rows, width]), t.input('ids', ['n'], 'int32')];
  const weighted = t.multiply(t.gather(table, ids), t.input('weights', ['n', width]));
  const program = await backend.compile(t.gradients(weighted, [table]));
  for (let seed = 0; seed < 5; seed++) {
    const random = new Random(seed);
    const picks = Int32Array.from({ length: count }, () => Math.floor(random.next() ** 12 * rows));
    // Whole numbers add up exactly in any order.
    const weights = new Float32Array(count * width).map(() => random.below(9));
    const expected = new Float32Array(rows * width);
    weights.forEach(
      (weight, at) => (expected[picks[Math.floor(at / width)] * width + (at % width)] += weight),
    );
    const [{ data }] = await program.run({
      ids: { data: picks, shape: [count] },
      weights: { data: weights, shape: [count, width] },
    });
    expect(data.findIndex((value, at) => value !== expected[at])).toBe(-1);
  }
  await program.dispose();
});

test('dropout drops at its rate, keeps the mean, and follows the seed and the site', async () => {
  const ones = t.constant(new Float32Array(40_000).fill(1), [200, 200]);
  const outputs = [t.dropout(ones, 0.25, 'a'), t.dropout(ones, 0.25, 'b')];
  const [a, b] = await compute(outputs, {}, 'step 1');
  expect(a.filter((value) => value === 0).length / a.length).toBeCloseTo(0.25, 1.7);
  expect(a.reduce((total, value) => total + value) / a.length).toBeCloseTo(1, 1.7);
  expect(a).not.toEqual(b);
  expect((await compute(outputs, {}, 'step 1'))[0]).toEqual(a);
  expect((await compute(outputs, {}, 'step 2'))[0]).not.toEqual(a);
});

test('shapes that do not fit are refused, when building and when feeding', async () => {
  const [a, b] = [t.input('a', ['n', 3]), t.input('b', ['m', 3])];
  expect(() => t.add(a, b)).toThrow('Cannot broadcast [n, 3] and [m, 3]');
  expect(() => t.matmul(a, b)).toThrow('Cannot multiply');
  expect(() => t.reshape(a, ['n', 2])).toThrow('Cannot reshape');
  await expect(compute([t.relu(a)], { a: { shape: [1, 2], data: new Float32Array(2) } })).rejects.toThrow(
    'feed "a"',
  );
});
