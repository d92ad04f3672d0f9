import type { Task } from '@covtinet/classifiers-core';
import type { RunControl, ShapedArray } from '@covtinet/core';
import { planeLabels } from './learners/linear.js';
import { svm } from './learners/svm.js';
import { learnerSettings, SVM_COST } from './settings.js';
import type { SparseRows } from './sparse-rows.js';

export interface LinearScorer {
  /** [planes, columns + 1], with the biases last. Two labels that exclude each other share one plane. */
  planes: ShapedArray<Float32Array>;
  /** A row's product with each plane. */
  score(row: number): number[];
}

/** Fits the usual SVM to the `members` of a task's rows. */
export function linearScorer(
  task: Task,
  rows: SparseRows,
  { members, seed }: { members: number[]; seed: number },
  { signal }: RunControl,
): LinearScorer {
  const shape = { width: rows.width, classes: task.labels.length, multiLabel: task.multiLabel };
  const settings = { ...learnerSettings.parse({ cost: SVM_COST }), seed };
  const arrays = svm.fit({
    ...task.train,
    ...shape,
    rows,
    members,
    settings,
    report: () => signal?.throwIfAborted(),
  });
  const scoresOf = svm.open(arrays, shape);
  const labels = planeLabels(shape);
  return {
    planes: arrays.planes as ShapedArray<Float32Array>,
    score(row) {
      const scores = scoresOf(rows, row);
      return labels.map((label) => scores[label]);
    },
  };
}
