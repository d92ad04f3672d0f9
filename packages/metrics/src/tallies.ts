// A metric as sums over texts, so that a resample adds numbers and compares no labels.
import { InputError } from '@covtinet/core';
import { checkCounts } from './classification.js';

export const SCORES = ['macroF1', 'microF1', 'accuracy'] as const;
export type Score = (typeof SCORES)[number];

/** A text's label, or all of its labels where several may apply. */
type Answer = string | readonly string[];

/** The test texts of one fold, and what a model answered with each of its seeds. */
export interface TestedFold {
  expected: readonly Answer[];
  /** [seeds, texts] */
  predicted: readonly (readonly Answer[])[];
}

/**
 * One run's texts, as the places in a tally to which each adds 1. Place 0 counts exact answers. Place 2k + 1 counts how
 * often label k was expected plus how often it was predicted, and place 2k + 2 how often it was both.
 */
export interface Run {
  /** Text i has `places[starts[i]]` up to `places[starts[i + 1]]`. */
  starts: Int32Array;
  places: Int32Array;
}

function runOf(expected: readonly Answer[], predicted: readonly Answer[], labels: Map<string, number>): Run {
  checkCounts(expected, predicted);
  const placeOf = (label: string): number => 2 * labels.getOrInsert(label, labels.size) + 1;
  const starts = [0];
  const places: number[] = [];
  expected.forEach((answer, text) => {
    const truth = new Set([answer].flat());
    const guess = new Set([predicted[text]].flat());
    const shared = truth.intersection(guess);
    if (shared.size === truth.size && shared.size === guess.size) places.push(0);
    for (const label of [...truth, ...guess]) places.push(placeOf(label));
    for (const label of shared) places.push(placeOf(label) + 1);
    starts.push(places.length);
  });
  return { starts: Int32Array.from(starts), places: Int32Array.from(places) };
}

/** The runs of some models as [models, folds, seeds], and the length of a tally. */
export function runsOf(...models: (readonly TestedFold[])[]): { runs: Run[][][]; size: number } {
  const seeds = models[0][0]?.predicted.length;
  if (!seeds || models.flat().some(({ predicted }) => predicted.length !== seeds))
    throw new InputError('bad-data', 'Every fold needs the predictions of the same number of seeds.');
  const labels = new Map<string, number>();
  const runs = models.map((folds) =>
    folds.map(({ expected, predicted }) => predicted.map((own) => runOf(expected, own, labels))),
  );
  return { runs, size: 2 * labels.size + 1 };
}

export const textsIn = ({ starts }: Run): number => starts.length - 1;

export function addText(tally: Int32Array, { starts, places }: Run, text: number, times: number): void {
  for (let at = starts[text]; at < starts[text + 1]; at++) tally[places[at]] += times;
}

export function tallyOf({ places }: Run, size: number): Int32Array {
  const tally = new Int32Array(size);
  for (const place of places) tally[place]++;
  return tally;
}

/** What `scoreClassification` or `scoreMultiLabel` gives for the texts of a tally. */
export function scoreOf(tally: Int32Array, texts: number, metric: Score): number {
  if (metric === 'accuracy') return tally[0] / texts;
  let numerator = 0;
  let denominator = 0;
  for (let place = 1; place < tally.length; place += 2) {
    if (tally[place] === 0) continue;
    const divisor = metric === 'macroF1' ? tally[place] : 1;
    numerator += (2 * tally[place + 1]) / divisor;
    denominator += tally[place] / divisor;
  }
  return denominator === 0 ? 0 : numerator / denominator;
}
