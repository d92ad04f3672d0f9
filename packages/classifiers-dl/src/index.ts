import type { AnyExample, Classifier } from '@covtinet/core';
import type { ZodObject } from 'zod';
import type { TrainNetworkOptions } from './train/options.js';

export { exportNetwork } from './export.js';
export type { ExportNetworkOptions } from './export.js';
export { loadNetwork } from './neural-classifier.js';
export type { TrainNetworkOptions };

/** Trains CovTiNet or another network over words. The training code loads here, so a program that only predicts starts sooner. */
export async function trainNetwork(
  examples: readonly AnyExample[],
  options?: TrainNetworkOptions,
): Promise<Classifier> {
  return (await import('./train/train-network.js')).trainNetwork(examples, options);
}

/** The schema of `trainNetwork`'s settings. */
export async function networkOptions(): Promise<ZodObject> {
  return (await import('./train/options.js')).settingsSchema;
}
