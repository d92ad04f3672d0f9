import { InputError } from '@covtinet/core';

export interface LabelScores {
  precision: number;
  recall: number;
  f1: number;
  /** How many examples truly have this label. */
  support: number;
}

export interface ClassificationScores {
  examples: number;
  accuracy: number;
  /** The mean F1 of the labels that are expected or predicted at least once. */
  macroF1: number;
  microF1: number;
  weightedF1: number;
  labels: string[];
  perLabel: Record<string, LabelScores>;
  /** `confusion[expected][predicted]`, in the order of `labels`. */
  confusion: number[][];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
/** 0/0 counts as 0, as in scikit-learn. */
const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

function countPairs(expected: readonly string[], predicted: readonly string[], labels: string[]): number[][] {
  const places = new Map(labels.map((label, place) => [label, place]));
  const placeOf = (label: string): number => {
    const place = places.get(label);
    if (place !== undefined) return place;
    throw new InputError('bad-data', `The label "${label}" is not one of: ${labels.join(', ')}.`);
  };
  const confusion = labels.map(() => new Array<number>(labels.length).fill(0));
  expected.forEach((label, index) => confusion[placeOf(label)][placeOf(predicted[index])]++);
  return confusion;
}

/**
 * Scores single-label predictions. `labels` sets the rows of the tables and their order (by default, those
 * that occur, sorted) and never changes an average.
 */
export function scoreClassification(
  expected: readonly string[],
  predicted: readonly string[],
  labels?: readonly string[],
): ClassificationScores {
  const examples = expected.length;
  if (predicted.length !== examples) {
    throw new InputError('bad-data', `There are ${examples} labels but ${predicted.length} predictions.`);
  }
  if (examples === 0) throw new InputError('bad-data', 'There are no examples to score.');
  const names = labels ? [...new Set(labels)] : [...new Set(expected.concat(predicted))].sort();
  const confusion = countPairs(expected, predicted, names);

  const counts = confusion.map((row, place) => ({
    right: row[place],
    support: sum(row),
    chosen: sum(confusion.map((other) => other[place])),
  }));
  const scores = counts.map(({ right, support, chosen }) => ({
    precision: share(right, chosen),
    recall: share(right, support),
    f1: share(2 * right, support + chosen),
    support,
  }));
  const occurring = counts.filter(({ support, chosen }) => support + chosen > 0).length;
  const accuracy = sum(counts.map(({ right }) => right)) / examples;
  return {
    examples,
    accuracy,
    macroF1: sum(scores.map(({ f1 }) => f1)) / occurring,
    // With one label an example, each miss is one false positive and one false negative.
    microF1: accuracy,
    weightedF1: sum(scores.map(({ f1, support }) => f1 * support)) / examples,
    labels: names,
    perLabel: Object.fromEntries(names.map((label, place) => [label, scores[place]])),
    confusion,
  };
}
