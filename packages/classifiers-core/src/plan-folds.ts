import { Random } from '@covtinet/core';
import { repeatKey } from '@covtinet/task';
import { priorOf, type Task } from './task.js';

const FOLDS = 5;
/** Past this many texts a fold is no larger, since more would add nothing to a calibration or a choice. */
const LARGEST_FOLD = 3000;
/** Folds are taken until they hold this many texts of rare labels too, on which the decision rests. */
const ENOUGH_RARE = 30;
/** A label is rare if it has less than this much of an even share. */
const RARE = 0.5;
/** Longer texts count as repeats only to the letter, which spares a pass over all their characters. */
const LONGEST_COMPARED = 400;

/** The label by which each row is stratified: its rarest, or -1. */
function strataOf(task: Task): number[] {
  const prior = priorOf(task);
  return task.train.targets.map((labels) =>
    labels.reduce((best, label) => (prior[label] < prior[best] ? label : best), labels[0] ?? -1),
  );
}

/** For each stratum, its texts in a shuffled order, each as the rows that repeat it. */
function groupsOf({ train: { texts } }: Task, strata: number[], seed: number): number[][][] {
  const keyOf = (row: number): string =>
    texts[row].length > LONGEST_COMPARED ? texts[row] : repeatKey(texts[row]);
  const groups = Map.groupBy(new Random(seed, 'folds').shuffle([...texts.keys()]), keyOf).values();
  return [...Map.groupBy(groups, ([row]) => strata[row]).values()];
}

function deal(groups: number[][], count: number): number[][] {
  const folds = Array.from({ length: Math.min(count, groups.length) }, (): number[] => []);
  groups.forEach((group, place) => group.forEach((row) => folds[place % count].push(row)));
  return folds;
}

/** Stratified folds that hold every training row. Repeats share a fold. */
export function allFolds(task: Task, seed: number, count: number): number[][] {
  return deal(groupsOf(task, strataOf(task), seed).flat(), count);
}

/**
 * Stratified folds of the training rows, as many as it takes to hold `enough` texts. Repeats share a fold. A text
 * that alone has its label is in none, since no model could find that label without it.
 */
export function planFolds(task: Task, seed: number, enough: number): number[][] {
  const prior = priorOf(task);
  const strata = strataOf(task);
  const groups = groupsOf(task, strata, seed).filter(({ length }) => length > 1);
  const folds = deal(groups.flat(), Math.max(FOLDS, Math.ceil(strata.length / LARGEST_FOLD)));

  const isRare = (row: number): boolean => prior[strata[row]] < RARE / prior.length;
  const wantedRare = Math.min(ENOUGH_RARE, folds.flat().filter(isRare).length);
  const taken: number[][] = [];
  for (const fold of folds.slice(0, FOLDS)) {
    const held = taken.flat();
    if (held.length >= enough && held.filter(isRare).length >= wantedRare) break;
    taken.push(fold);
  }
  return taken;
}
