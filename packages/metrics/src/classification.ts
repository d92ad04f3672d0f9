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
  multiLabel?: true;
  /** `confusion[expected][predicted]`, in the order of `labels`. For several labels, see `scoreMultiLabel`. */
  confusion: number[][];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
/** 0/0 counts as 0, as in scikit-learn. */
const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export function placesOf(labels: string[]): (label: string) => number {
  const places = new Map(labels.map((label, place) => [label, place]));
  return (label) => {
    const place = places.get(label);
    if (place !== undefined) return place;
    throw new InputError('bad-data', `The label "${label}" is not one of: ${labels.join(', ')}.`);
  };
}

export function checkCounts({ length }: ArrayLike<unknown>, predicted: ArrayLike<unknown>): void {
  if (predicted.length !== length) {
    throw new InputError('bad-data', `There are ${length} labels but ${predicted.length} predictions.`);
  }
  if (length === 0) throw new InputError('bad-data', 'There are no examples to score.');
}

/** How often a label was predicted rightly, was expected, and was predicted. */
type Counts = { right: number; support: number; chosen: number };

export function summarize(
  labels: string[],
  counts: Counts[],
): Pick<ClassificationScores, 'macroF1' | 'microF1' | 'weightedF1' | 'labels' | 'perLabel'> {
  const scores = counts.map(({ right, support, chosen }) => ({
    precision: share(right, chosen),
    recall: share(right, support),
    f1: share(2 * right, support + chosen),
    support,
  }));
  const total = (name: keyof Counts): number => sum(counts.map((count) => count[name]));
  const occurring = counts.filter(({ support, chosen }) => support + chosen > 0).length;
  return {
    macroF1: share(sum(scores.map(({ f1 }) => f1)), occurring),
    microF1: share(2 * total('right'), total('support') + total('chosen')),
    weightedF1: share(sum(scores.map(({ f1, support }) => f1 * support)), total('support')),
    labels,
    perLabel: Object.fromEntries(labels.map((label, place) => [label, scores[place]])),
  };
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
  checkCounts(expected, predicted);
  const names = labels ? [...new Set(labels)] : [...new Set(expected.concat(predicted))].sort();
  const placeOf = placesOf(names);
  const confusion = names.map(() => new Array<number>(names.length).fill(0));
  expected.forEach((label, index) => confusion[placeOf(label)][placeOf(predicted[index])]++);
  return scoreConfusion(names, confusion);
}

export function scoreConfusion(names: string[], confusion: number[][]): ClassificationScores {
  const counts = confusion.map((row, place) => ({
    right: row[place],
    support: sum(row),
    chosen: sum(confusion.map((other) => other[place])),
  }));
  const examples = sum(counts.map(({ support }) => support));
  const accuracy = sum(counts.map(({ right }) => right)) / examples;
  return { examples, accuracy, ...summarize(names, counts), confusion };
}
