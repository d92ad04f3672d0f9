import type { TrainOptionsOf } from '@covtinet/classifiers-core';
import { loadModel, trainModel, type LoadOptions } from '@covtinet/classifiers-core/node';
import type { AnyExample, Classifier } from '@covtinet/core';
import { catalog } from './catalog.js';
import type { encoderKind } from './kind.js';

export type { Classifier, LoadOptions };
export type TrainEncoderOptions = TrainOptionsOf<typeof encoderKind, 'encoder'>;

/** Trains one head over a pretrained encoder's layers and the texts' n-grams. */
export function trainEncoderModel<Label extends string>(
  examples: readonly AnyExample<Label>[],
  options?: TrainEncoderOptions,
): Promise<Classifier<Label>> {
  return trainModel(catalog, examples, options);
}

export function loadEncoderModel<Label extends string = string>(
  folder: string,
  options?: LoadOptions,
): Promise<Classifier<Label>> {
  return loadModel(catalog, folder, options);
}
