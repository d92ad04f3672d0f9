import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { shortNames, wrapped } from './short-names.js';

test('names that differ are never cut to the same text', async () => {
  const name = fc.string({ unit: fc.constantFrom('aaaaaaaa', 'b', '…', 'ক্ষে'), maxLength: 8 });
  await fc.assert(
    fc.property(fc.uniqueArray(name), (names) => new Set(shortNames(names, 12)).size === names.length),
    { seed: 1 },
  );
});

test('a cut keeps what tells the names apart, and whole Bengali letters', () => {
  const names = ['card', 'card payment fee was charged twice', 'card payment tax was charged twice'];
  expect(shortNames(names, 18)).toEqual([
    'card',
    expect.stringContaining('fee'),
    expect.stringContaining('tax'),
  ]);
  expect(shortNames(['কা'.repeat(9)], 6)).toEqual(['কাকাকা…কাকা']);
  expect(wrapped('svm, cost 0.1, loss hinge', 15)).toEqual(['svm, cost 0.1,', 'loss hinge']);
});
