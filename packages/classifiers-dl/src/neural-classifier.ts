import type { Classifier } from '@covtinet/core';
import { proven, readModel, storedClassifier, type StoredModel } from '@covtinet/core/node';
import { chooseEngine, type PredictionOptions } from '@covtinet/tensor';

const script = new URL('../dist/predict.worker.js', import.meta.url);

export async function neuralClassifier(model: StoredModel, options?: PredictionOptions): Promise<Classifier> {
  return storedClassifier(model, await chooseEngine(options), { script });
}

export async function loadNetwork(folder: string, options?: PredictionOptions): Promise<Classifier> {
  return proven(await neuralClassifier(await readModel(folder), options), folder);
}
