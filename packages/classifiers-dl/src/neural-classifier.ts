import { InputError, parseOptions, type Classifier } from '@covtinet/core';
import { PredictorPool, readModel, writeModel, type StoredModel } from '@covtinet/core/node';
import { backendOptions, type BackendOptions } from '@covtinet/tensor';

const WORKER = new URL('../dist/predict.worker.js', import.meta.url);

export function neuralClassifier(model: StoredModel, options?: BackendOptions): Classifier {
  const engine = parseOptions(backendOptions, options);
  const { kind, labels, training } = model.manifest;
  const pool = new PredictorPool(WORKER, { model, engine }, labels, engine.threads);
  return {
    kind,
    labels: Object.freeze([...labels]),
    training,
    backend: engine.backend,
    device: 'cpu',
    predict: (texts, control) => pool.predict(texts, control),
    save: (folder, rules) => writeModel(folder, model, rules),
    dispose: () => pool.dispose(),
  };
}

/** Opens a saved model. One prediction is made at once, so that a damaged model fails here and not later. */
export async function loadNetwork(folder: string, options?: BackendOptions): Promise<Classifier> {
  const classifier = neuralClassifier(await readModel(folder), options);
  try {
    await classifier.predict(['']);
    return classifier;
  } catch (error) {
    await classifier.dispose();
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, error.problem, { file: folder, remedy: 'Copy the model again.' });
  }
}
