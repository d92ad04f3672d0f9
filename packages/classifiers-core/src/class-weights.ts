import { labelWeights, type Rows, type Task } from './task.js';

/** A label is weighted by (1 / its share of the data) to this power. */
const WEIGHT_POWERS = { sqrt: 0.5, balanced: 1, none: 0 };
export type ClassWeighting = keyof typeof WEIGHT_POWERS;
export const CLASS_WEIGHTINGS = Object.keys(WEIGHT_POWERS) as ClassWeighting[];

/** Multiplies each text's weight by the mean of its labels', and keeps the training texts' total as it was. */
export function withClassWeights(task: Task, weighting: ClassWeighting = 'none'): Task {
  if (weighting === 'none') return task;
  const total = sum(task.train.weights);
  const byLabel = labelWeights(task.train, task.labels.length).map(
    (weight) => (weight / total || 1) ** -WEIGHT_POWERS[weighting],
  );
  const weighed = ({ targets, weights }: Rows): number[] =>
    targets.map(
      (labels, row) => weights[row] * (sum(labels.map((label) => byLabel[label])) / labels.length || 1),
    );
  const scale = total / sum(weighed(task.train));
  const scaled = (rows: Rows): Rows => ({ ...rows, weights: weighed(rows).map((weight) => weight * scale) });
  return { ...task, train: scaled(task.train), valid: scaled(task.valid) };
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
