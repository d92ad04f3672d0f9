import { InputError } from '@covtinet/core';
import { checkCounts, placesOf, summarize, type ClassificationScores } from './classification.js';

type LabelSets = readonly (readonly string[])[];

/**
 * Scores predictions of any number of labels an example. `accuracy` is the share of exact matches, and each
 * row of `confusion` is one label's true negatives, false positives, false negatives and true positives.
 */
export function scoreMultiLabel(
  expected: LabelSets,
  predicted: LabelSets,
  labels?: readonly string[],
): ClassificationScores {
  checkCounts(expected, predicted);
  const names = labels ? [...new Set(labels)] : [...new Set([...expected, ...predicted].flat())].sort();
  if (names.length === 0) throw new InputError('bad-data', 'No example has a label.');
  const placeOf = placesOf(names);
  const counts = names.map(() => ({ right: 0, support: 0, chosen: 0 }));
  let exact = 0;
  expected.forEach((row, index) => {
    const [truth, guess] = [new Set(row), new Set(predicted[index])];
    const shared = [...guess].filter((label) => truth.has(label));
    for (const label of truth) counts[placeOf(label)].support++;
    for (const label of guess) counts[placeOf(label)].chosen++;
    for (const label of shared) counts[placeOf(label)].right++;
    if (shared.length === truth.size && shared.length === guess.size) exact++;
  });
  const examples = expected.length;
  return {
    examples,
    accuracy: exact / examples,
    ...summarize(names, counts),
    multiLabel: true,
    confusion: counts.map(({ right, support, chosen }) => [
      examples - support - chosen + right,
      chosen - right,
      support - right,
      right,
    ]),
  };
}
