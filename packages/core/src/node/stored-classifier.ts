import { availableParallelism } from 'node:os';
import { z } from 'zod';
import type { Classifier } from '../classifier.js';
import { InputError } from '../errors.js';
import { writeModel, type StoredModel } from './model-folder.js';
import { PredictorPool, type PoolPlan } from './predictor-pool.js';

export const threadsOption = z.int().min(1).max(1024).default(availableParallelism);

/** What a model's prediction script gets. */
export interface Served<Engine> {
  model: StoredModel;
  engine: Engine;
}

/** The `Classifier` of a model in memory. `plan.script` calls `servePredictions`, and gets a `Served`. */
export function storedClassifier(
  model: StoredModel,
  engine: { backend: string; device: string; threads: number },
  plan: PoolPlan,
): Classifier {
  const { kind, labels, multiLabel, training } = model.manifest;
  const maxWorkers = engine.device === 'cpu' ? plan.maxWorkers : 1;
  const pool = new PredictorPool(
    { ...plan, maxWorkers },
    { model, engine },
    { labels, multiLabel },
    engine.threads,
  );
  return {
    kind,
    labels: Object.freeze([...labels]),
    multiLabel,
    training,
    backend: engine.backend,
    device: engine.device,
    predict: (texts, control) => pool.predict(texts, control),
    save: (folder, rules) => writeModel(folder, model, rules),
    dispose: () => pool.dispose(),
  };
}

/** Makes one prediction, so that a damaged model from `folder` fails now and not later. */
export async function proven(classifier: Classifier, folder: string): Promise<Classifier> {
  try {
    await classifier.predict(['']);
    return classifier;
  } catch (error) {
    await classifier.dispose();
    if (!(error instanceof InputError) || error.code === 'unavailable') throw error;
    throw new InputError(error.code, error.problem, { file: folder, remedy: 'Copy the model again.' });
  }
}
