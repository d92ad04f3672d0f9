import type { TrainOptionsOf } from '@covtinet/classifiers-core';
import { loadModel, trainModel, type LoadOptions } from '@covtinet/classifiers-core/node';
import type { AnyExample, Classifier } from '@covtinet/core';
import { catalog } from './catalog.js';
import type { CLASSIC_KINDS } from './kinds.js';

export type { Classifier, LoadOptions };
export type TrainClassicOptions = TrainOptionsOf<(typeof CLASSIC_KINDS)[number], 'svm'>;

/** Trains a linear SVM (the default), logistic regression, naive Bayes, a decision tree or a random forest. */
export function trainClassic<Label extends string>(
  examples: readonly AnyExample<Label>[],
  options?: TrainClassicOptions,
): Promise<Classifier<Label>> {
  return trainModel(catalog, examples, options);
}

export function loadClassic<Label extends string = string>(
  folder: string,
  options?: LoadOptions,
): Promise<Classifier<Label>> {
  return loadModel(catalog, folder, options);
}
