import type { Example } from '@covtinet/core';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { countLeaks, foldExamples, splitExamples } from './index.js';

const sorted = (counts: Record<string, number>) =>
  Object.entries(counts).flatMap(([label, count]) =>
    Array.from({ length: count }, (_, index) => ({ text: `${label} ${index}`, label })),
  );
const countsOf = (examples: Example[]) =>
  [...'abcd'].map((name) => examples.filter(({ label }) => label === name).length);
const idsOf = (examples: Example[]) => examples.map(({ id }) => id).sort();

test('a split is stratified, copes with tiny classes, and is shuffled by its seed', () => {
  const examples = sorted({ a: 100, b: 30, c: 2, d: 1 });
  const split = splitExamples(examples, { fraction: 0.1, seed: 1 });
  expect([split.kept, split.heldOut].map(countsOf)).toEqual([
    [90, 27, 1, 1],
    [10, 3, 1, 0],
  ]);
  expect(countsOf(split.kept.slice(0, 40))[1]).toBeGreaterThan(0);
  expect(splitExamples(examples, { fraction: 0.1, seed: 1 })).toEqual(split);
  expect(splitExamples(examples, { fraction: 0.1, seed: 2 })).not.toEqual(split);
});

test('folds are stratified and even', () => {
  const folds = foldExamples(sorted({ a: 50, b: 10, c: 3, d: 2 }), { folds: 5, seed: 1 });
  for (const { heldOut } of folds) {
    expect(countsOf(heldOut).slice(0, 2)).toEqual([10, 2]);
    expect(heldOut).toHaveLength(13);
  }
});

const withRepeats = fc
  .array(fc.tuple(fc.nat(12), fc.constantFrom(...'abcd')), { maxLength: 40, size: 'max' })
  .map((pairs) => [...pairs.map(([number, label]) => ({ text: `${number}`, label })), ...sorted({ a: 4 })])
  .map((examples) => examples.map((example, id) => ({ ...example, id: `${id}` })));
const shared = (a: Example[], b: Example[]) => a.filter(({ text }) => b.some((other) => other.text === text));

test('a split loses nothing, keeps repeats together, and leaves every label to train on', async () => {
  await fc.assert(
    fc.property(withRepeats, fc.constantFrom(0.01, 0.3, 0.99), fc.nat(), (examples, fraction, seed) => {
      const { kept, heldOut } = splitExamples(examples, { fraction, seed });
      expect(idsOf([...kept, ...heldOut])).toEqual(idsOf(examples));
      expect(shared(kept, heldOut)).toEqual([]);
      expect(countsOf(kept).map(Boolean)).toEqual(countsOf(examples).map(Boolean));
    }),
  );
});

test('folds hold an example out once, with its repeats, unless a label could not be learnt without it', async () => {
  await fc.assert(
    fc.property(withRepeats, fc.constantFrom(2, 4), fc.nat(), (examples, count, seed) => {
      const folds = foldExamples([...examples, ...sorted({ a: 12 }).slice(4)], { folds: count, seed });
      const held = folds.flatMap(({ heldOut }) => heldOut);
      expect(new Set(held).size).toBe(held.length);
      const never = examples.filter((example) => !held.includes(example));
      expect(new Set(never.map(({ text }) => text)).size).toBeLessThanOrEqual(3);
      for (const { kept, heldOut } of folds) {
        expect(heldOut.length).toBeGreaterThan(0);
        expect(kept).toHaveLength(examples.length + 8 - heldOut.length);
        expect(countsOf(kept).map(Boolean)).toEqual(countsOf(examples).map(Boolean));
        expect(shared(kept, heldOut)).toEqual([]);
      }
    }),
  );
});

test('refuses what cannot be split', () => {
  expect(() => splitExamples(sorted({ a: 1, b: 1 }), { fraction: 0.5 })).toThrow('too few');
  expect(() => splitExamples(sorted({ a: 9 }), { fraction: 20 })).toThrow('fraction');
  expect(() => foldExamples(sorted({ a: 3 }), { folds: 4 })).toThrow('3 distinct texts');
});

test('a leak is a repeat in any case, spacing, punctuation or Unicode form', () => {
  const texts = (...list: string[]) => list.map((text) => ({ text }));
  const train = texts('Stay home!', 'ভ\u09DF নেই।', '???');
  expect(countLeaks(train, texts('stay  home', 'ভয\u09BC নেই', '???'))).toBe(3);
  expect(countLeaks(train, texts('stay home 😷', '!!!'))).toBe(0);
});
