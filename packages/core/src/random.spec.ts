import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Random } from './random.js';

const draw = (random, count) => Array.from({ length: count }, () => random.next());

test('the keys alone decide the stream', () => {
  expect(draw(new Random(1, 'a'), 5)).toEqual(draw(new Random(1, 'a'), 5));
  expect(draw(new Random(1, 12), 5)).not.toEqual(draw(new Random(11, 2), 5));
});

test('uniform draws pass a chi-squared test', () => {
  const bins = new Array(20).fill(0);
  for (const value of draw(new Random(7), 100_000)) bins[Math.floor(value * 20)]++;
  // 43.8 is the 99.9th percentile at 19 degrees of freedom.
  expect(bins.reduce((sum, count) => sum + (count - 5000) ** 2 / 5000, 0)).toBeLessThan(43.8);
});

test('a shuffle keeps every item', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer()), fc.nat(), (items, seed) => {
      expect(new Random(seed).shuffle([...items]).sort()).toEqual([...items].sort());
    }),
  );
});
