import type { TrainNetworkOptions } from '@covtinet/classifiers-dl';
import { InputError, type Classifier, type Example } from '@covtinet/core';
import { readManifest } from '@covtinet/core/node';

export type TrainOptions = TrainNetworkOptions;
export type LoadOptions = Pick<TrainOptions, 'backend' | 'device' | 'threads'>;

interface Family {
  train(examples: readonly Example[], options: TrainOptions): Promise<Classifier>;
  load(folder: string, options: LoadOptions): Promise<Classifier>;
}

async function networks(): Promise<Family> {
  const { trainNetwork, loadNetwork } = await import('@covtinet/classifiers-dl');
  return { train: trainNetwork, load: loadNetwork };
}

/** From a model's name to its package, which is imported when it is first needed. */
const FAMILIES = new Map([
  ['covtinet', networks],
  ['acnn', networks],
]);

function familyOf(model: string, refuse: (problem: string) => InputError): Promise<Family> {
  const family = FAMILIES.get(model);
  if (family) return family();
  throw refuse(`There is no model "${model}". The models are: ${[...FAMILIES.keys()].join(', ')}.`);
}

/** Trains a classifier on labelled texts: CovTiNet, unless `model` names another. */
export async function train(examples: readonly Example[], options: TrainOptions = {}): Promise<Classifier> {
  const family = await familyOf(
    options.model ?? 'covtinet',
    (problem) => new InputError('bad-option', problem),
  );
  return family.train(examples, options);
}

/** Opens a saved model of any kind. */
export async function load(folder: string, options: LoadOptions = {}): Promise<Classifier> {
  const { kind } = await readManifest(folder);
  const refuse = (problem: string): InputError =>
    new InputError('bad-model', problem, { file: folder, remedy: 'Upgrade CovTiNet.' });
  return (await familyOf(kind, refuse)).load(folder, options);
}
