import type { TrainOptionsOf } from '@covtinet/classifiers-core';
import { loadModel, trainModel, type LoadOptions } from '@covtinet/classifiers-core/node';
import type { AnyExample, Classifier } from '@covtinet/core';
import { catalog } from './catalog.js';
import type { NETWORK_KINDS } from './kinds.js';

export type { Classifier, LoadOptions };
export type TrainNetworkOptions = TrainOptionsOf<(typeof NETWORK_KINDS)[number], 'covtinet'>;

/** Trains CovTiNet (the default) or another network over words. */
export function trainNetwork<Label extends string>(
  examples: readonly AnyExample<Label>[],
  options?: TrainNetworkOptions,
): Promise<Classifier<Label>> {
  return trainModel(catalog, examples, options);
}

export function loadNetwork<Label extends string = string>(
  folder: string,
  options?: LoadOptions,
): Promise<Classifier<Label>> {
  return loadModel(catalog, folder, options);
}
