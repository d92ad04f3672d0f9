import { loadModel } from '@covtinet/classifiers-core/node';
import { catalog } from '@covtinet/classify/catalog';
import type { Classifier } from '@covtinet/core';
import { modelIn, type Source, type Workplace } from './step.js';

/** Lends the model that a step saved. */
export async function withModel<Result>(
  step: Pick<Source, 'path'>,
  { engine }: Workplace,
  use: (model: Classifier) => Promise<Result>,
): Promise<Result> {
  await using model = await loadModel(catalog, modelIn(step), engine);
  return await use(model);
}
