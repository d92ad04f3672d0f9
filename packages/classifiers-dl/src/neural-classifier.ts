import { parseOptions, type Classifier } from '@covtinet/core';
import { proven, readModel, storedClassifier, type StoredModel } from '@covtinet/core/node';
import { predictionOptions, type PredictionOptions } from '@covtinet/tensor';

const script = new URL('../dist/predict.worker.js', import.meta.url);

export function neuralClassifier(model: StoredModel, options?: PredictionOptions): Classifier {
  return storedClassifier(model, parseOptions(predictionOptions, options), { script });
}

export async function loadNetwork(folder: string, options?: PredictionOptions): Promise<Classifier> {
  return proven(neuralClassifier(await readModel(folder), options), folder);
}
