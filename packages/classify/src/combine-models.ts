import { parseOptions, type Classifier, type RunControl } from '@covtinet/core';
import { checkModelOutput, writeModel } from '@covtinet/core/node';
import type { EnsembleOptions } from '@covtinet/ensemble-voting';
import { storedVote, voteOptions } from '@covtinet/ensemble-voting/kind';
import { readStored } from './load.js';

export type CombineOptions = EnsembleOptions & RunControl & { force?: boolean };
export type CombinedModel = Pick<Classifier, 'kind' | 'labels' | 'training'>;

/** Saves a vote of the models that `sources` name as one model at `out`, which holds its own copy of each. */
export async function combineModels(
  sources: readonly string[],
  out: string,
  { force, signal, onProgress, ...options }: CombineOptions = {},
): Promise<CombinedModel> {
  const settings = parseOptions(voteOptions, options);
  await checkModelOutput(out, { force, inputs: sources });
  const model = storedVote(
    await Array.fromAsync(sources, (source) => readStored(source, { signal, onProgress })),
    settings,
  );
  await writeModel(out, model, { force });
  const { kind, labels, training } = model.manifest;
  return { kind, labels, training };
}
