import type { Manifest } from '@covtinet/core/node';
import type { Task } from '@covtinet/datasets';
import type { Weights } from '@covtinet/tensor';
import { z } from 'zod';
import { fitOptions } from './fit-options.js';
import { fit, type FitJob } from './fit.js';
import { classWeights, multiLabel, singleLabel, type Labels } from './objective.js';

export const classifierFitOptions = fitOptions.extend({
  /** These two apply where a text has one label. */
  classWeights: z.enum(['sqrt', 'balanced', 'none']).default('sqrt'),
  labelSmoothing: z.number().min(0).lt(1).default(0.1),
});

export type ClassifierJob<Item extends { length: number }> = Omit<
  FitJob<Item, Labels>,
  'objective' | 'train' | 'valid'
> & {
  task: Task;
  /** The task's texts, as the network reads them. */
  items: { train: readonly Item[]; valid: readonly Item[] };
};

/** Trains a network on a task. Gives the weights, and all of a manifest that does not depend on the model. */
export async function fitClassifier<Item extends { length: number }>(
  { task, items, ...job }: ClassifierJob<Item>,
  settings: z.output<typeof classifierFitOptions>,
): Promise<{ weights: Weights; outcome: Omit<Manifest, 'kind' | 'preprocessing' | 'settings'> }> {
  const { labels, dataHash } = task;
  const atLeastOne = task.train.targets.every(({ length }) => length > 0);
  const objective = task.multiLabel
    ? multiLabel(labels.length, atLeastOne)
    : singleLabel(
        classWeights(task.train.targets, labels.length, settings.classWeights),
        settings.labelSmoothing,
      );
  const [train, valid] = (['train', 'valid'] as const).map((part) => ({
    items: items[part],
    targets: task[part].targets,
  }));
  const { weights, ...course } = await fit({ ...job, objective, train, valid }, settings);
  const tuned = course.history[course.bestEpoch - 1].valid?.multiLabel;
  return {
    weights,
    outcome: {
      labels,
      multiLabel: task.multiLabel ? (tuned ?? { thresholds: labels.map(() => 0.5), atLeastOne }) : undefined,
      seed: settings.seed,
      dataHash,
      training: {
        ...course,
        classWeights: settings.classWeights,
        trainedOn: train.items.length,
        validatedOn: valid.items.length,
      },
    },
  };
}
