import type { Classifier } from '@covtinet/core';
import { checkModelOutput } from '@covtinet/core/node';
import { ensembleOf, type EnsembleOptions } from '@covtinet/ensemble-voting';
import { load } from './families.js';

export type CombineOptions = EnsembleOptions & { force?: boolean };

/** Saves a vote of the models in `folders` as one model at `out`, which holds its own copy of each. */
export async function combineModels(
  folders: readonly string[],
  out: string,
  { force, ...options }: CombineOptions = {},
): Promise<Pick<Classifier, 'kind' | 'labels' | 'training'>> {
  await checkModelOutput(out, { force, inputs: folders });
  const model = await ensembleOf(folders, load, options);
  await model.save(out, { force }).finally(() => model.dispose());
  return { kind: model.kind, labels: model.labels, training: model.training };
}
