import { targetOf, type Rows, type Task } from '@covtinet/classifiers-core';
import { Random } from '@covtinet/core';
import { repeatKey } from '@covtinet/task';
import type { Matrix } from '../scoring/likeness.js';
import { rowOf, zeroMatrix } from './algebra.js';

/**
 * Texts that stand together in a file often share an author, a thread or a prompt, and are more alike than any new text
 * will be. So typicality is measured across this many blocks of each label's texts, in the order that they were given.
 */
export const BLOCKS = 3;

/** A task's distinct texts, in an order of which any beginning is a fair sample that has every label. */
export interface Lessons extends Rows {
  /** [texts, labels]: the mean target of a text's repeats, less `bias`. */
  wanted: Matrix;
  /** Each label's mean target. */
  bias: Float32Array;
  /** Each text's block. */
  blocks: Uint8Array;
  /** For each of the task's rows, the place of its text. */
  placeOf: Int32Array;
}

/** Repeats become one text with their total weight, so that leaving a text out leaves out its repeats too. */
export function lessonsOf({ train, labels }: Task, seed: number): Lessons {
  const shuffled = new Random(seed, 'lessons').shuffle([...train.texts.keys()]);
  const groups = [...Map.groupBy(shuffled, (row) => repeatKey(train.texts[row])).values()];
  const firstOfLabel = new Set(
    Map.groupBy(groups, ([row]) => train.targets[row][0])
      .values()
      .map(([group]) => group),
  );
  const ordered = [...firstOfLabel, ...groups.filter((group) => !firstOfLabel.has(group))];

  const weights = ordered.map((group) => group.reduce((total, row) => total + train.weights[row], 0));
  const allWeight = weights.reduce((a, b) => a + b);
  const wanted = zeroMatrix(ordered.length, labels.length);
  const bias = new Float64Array(labels.length);
  const placeOf = new Int32Array(train.texts.length);
  ordered.forEach((group, place) => {
    const shares = rowOf(wanted, place);
    for (const row of group) {
      placeOf[row] = place;
      for (const label of train.soft ? labels.keys() : train.targets[row]) {
        const share = train.weights[row] * targetOf(train, row, label);
        shares[label] += share / weights[place];
        bias[label] += share / allWeight;
      }
    }
  });
  for (let at = 0; at < wanted.data.length; at++) wanted.data[at] -= bias[at % labels.length];
  const firsts = ordered.map(([row]) => row);
  const blocks = new Uint8Array(firsts.length);
  for (const rows of Map.groupBy(
    firsts.toSorted((a, b) => a - b),
    (row) => train.targets[row][0],
  ).values())
    rows.forEach((row, rank) => (blocks[placeOf[row]] = Math.floor((BLOCKS * rank) / rows.length)));
  return {
    texts: firsts.map((row) => train.texts[row]),
    targets: firsts.map((row) => train.targets[row]),
    soft: train.soft && firsts.map((row) => train.soft![row]),
    weights,
    wanted,
    bias: Float32Array.from(bias),
    blocks,
    placeOf,
  };
}
