import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { runReference } from '../../../tools/jest/references.js';
import { scoreClassification } from './classification.js';
import { scoreMultiLabel } from './multi-label.js';

const rounded = (value: unknown) =>
  JSON.stringify(value, (_, item) => (typeof item === 'number' ? item.toFixed(11) : item));

test('equals scikit-learn on random cases', async () => {
  const label = fc.constantFrom('a', 'b', 'c', 'ভালো', '__proto__');
  const cases = (
    await fc.sample(fc.array(fc.tuple(label, label), { minLength: 1, maxLength: 40, size: 'max' }), 100)
  ).map((pairs) => [pairs.map(([expected]) => expected), pairs.map(([, predicted]) => predicted)]);
  const answers = runReference('classification_scores.py', [], cases);
  expect(cases.map(([expected, predicted]) => rounded(scoreClassification(expected, predicted)))).toEqual(
    answers.map(rounded),
  );
});

test('multi-label scores equal scikit-learn on random cases', async () => {
  const labels = fc.subarray(['a', 'b', 'c', 'ভালো']);
  const cases = (
    await fc.sample(fc.array(fc.tuple(labels, labels), { maxLength: 30, size: 'max' }), 100)
  ).map((pairs) => [
    [['a'], ...pairs.map(([expected]) => expected)],
    [['b'], ...pairs.map(([, predicted]) => predicted)],
  ]);
  const answers = runReference('classification_scores.py', [], cases);
  expect(cases.map(([expected, predicted]) => rounded(scoreMultiLabel(expected, predicted)))).toEqual(
    answers.map(rounded),
  );
});
