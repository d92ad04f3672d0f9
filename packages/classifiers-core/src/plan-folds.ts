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

/**
 * Stratified folds of the training rows, as many as it takes to hold `enough` texts. Repeats share a fold. A text
 * that alone has its label is in none, since no model could find that label without it.
 */
export function planFolds(task: Task, seed: number, enough: number): number[][] {
  const { texts, targets } = task.train;
  const prior = priorOf(task);
  const rarest = (row: number): number =>
    targets[row].reduce((best, label) => (prior[label] < prior[best] ? label : best), targets[row][0] ?? -1);
  const keyOf = (row: number): string =>
    texts[row].length > LONGEST_COMPARED ? texts[row] : repeatKey(texts[row]);
  const groups = [...Map.groupBy(new Random(seed, 'folds').shuffle([...texts.keys()]), keyOf).values()];

  const folds = Array.from(
    { length: Math.max(FOLDS, Math.ceil(texts.length / LARGEST_FOLD)) },
    (): number[] => [],
  );
  let dealt = 0;
  for (const ofLabel of Map.groupBy(groups, ([row]) => rarest(row)).values()) {
    for (const group of ofLabel.length > 1 ? ofLabel : []) {
      const fold = folds[dealt++ % folds.length];
      for (const row of group) fold.push(row);
    }
  }

  const isRare = (row: number): boolean => prior[rarest(row)] < RARE / prior.length;
  const wantedRare = Math.min(ENOUGH_RARE, folds.flat().filter(isRare).length);
  const taken: number[][] = [];
  for (const fold of folds.filter(({ length }) => length > 0).slice(0, FOLDS)) {
    const held = taken.flat();
    if (held.length >= enough && held.filter(isRare).length >= wantedRare) break;
    taken.push(fold);
  }
  return taken;
}
