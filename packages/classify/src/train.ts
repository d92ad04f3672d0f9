import type { TrainOptionsOf } from '@covtinet/classifiers-core';
import { trainModel } from '@covtinet/classifiers-core/node';
import type { AnyExample, Classifier } from '@covtinet/core';
import { catalog, KINDS } from './catalog.js';

export const MODEL_NAMES = KINDS.map(({ name }) => name);

/** The options of each kind, told apart by `model`. */
export type TrainOptions = TrainOptionsOf<(typeof KINDS)[number], (typeof KINDS)[0]['name']>;

/** Trains a classifier on labelled texts, on a thread of its own. */
export function train<Label extends string>(
  examples: readonly AnyExample<Label>[],
  options?: TrainOptions,
): Promise<Classifier<Label>> {
  return trainModel(catalog, examples, options);
}
