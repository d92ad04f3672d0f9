import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { groupByLength } from './length-groups.js';

test('groups hold every sequence once, and none is empty', async () => {
  const sequences = fc.array(fc.array(fc.nat(99), { minLength: 1, maxLength: 30 }), {
    minLength: 4,
    maxLength: 20,
  });
  await fc.assert(
    fc.property(sequences, fc.integer({ min: 1, max: 4 }), (given, count) => {
      const { feeds, order } = groupByLength(given, count);
      const found = [...Array(count).keys()].flatMap((group) => {
        const [{ data, shape }, mask] = [feeds[`ids${group}`], feeds[`mask${group}`].data];
        expect(shape[0]).toBeGreaterThan(0);
        return [...Array(shape[0]).keys()].map((row) =>
          [...data].filter((_, at) => Math.floor(at / shape[1]) === row && mask[at] === 1),
        );
      });
      expect(found).toEqual(order.map((index) => given[index]));
      expect(order.toSorted((a, b) => a - b)).toEqual([...given.keys()]);
    }),
  );
});

test('one long text does not make the short ones long', () => {
  const { feeds } = groupByLength(
    [3, 200, 4, 5].map((length) => new Int32Array(length)),
    2,
  );
  expect([feeds.ids0.shape, feeds.ids1.shape]).toEqual([
    [3, 5],
    [1, 200],
  ]);
});
