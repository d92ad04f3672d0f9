import { metricOf, type Metric, type Rows, type Task } from '@covtinet/classifiers-core';
import type { Weights } from '@covtinet/tensor';
import type { FitSettings } from './fit-options.js';
import { fit, type FitJob } from './fit.js';
import { multiLabel, singleLabel, type Target } from './objective.js';

export type ClassifierJob<Item extends { length: number }> = Omit<
  FitJob<Item, Target>,
  'objective' | 'train' | 'valid'
> & {
  task: Task;
  /** The task's texts, as the network reads them. */
  items: { train: readonly Item[]; valid: readonly Item[] };
};

const targetsOf = ({ targets, weights, soft }: Rows): Target[] =>
  targets.map((labels, row) => ({ labels, weight: weights[row], soft: soft?.[row] }));

/** Trains a network on a task. Gives the weights, and the course of training. */
export async function fitClassifier<Item extends { length: number }>(
  { task, items, ...job }: ClassifierJob<Item>,
  settings: Partial<FitSettings> & { metric?: Metric; labelSmoothing?: number },
): Promise<{ weights: Weights; training: Record<string, unknown>; validScores?: Float32Array }> {
  const { labels } = task;
  const metric = metricOf(task, settings);
  const atLeastOne = task.train.targets.every(({ length }) => length > 0);
  const objective = task.multiLabel
    ? multiLabel(labels.length, atLeastOne, settings.labelSmoothing, metric)
    : singleLabel(
        labels.map(() => 1),
        settings.labelSmoothing,
        metric,
      );
  const train = { items: items.train, targets: targetsOf(task.train) };
  const valid = { items: items.valid, targets: targetsOf(task.valid) };
  const { weights, validLogits, ...course } = await fit({ ...job, objective, train, valid }, settings);
  return {
    weights,
    training: { ...course, validatedOn: valid.items.length },
    validScores: validLogits?.data,
  };
}
