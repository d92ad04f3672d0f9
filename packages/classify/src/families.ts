import type { TrainClassicOptions } from '@covtinet/classifiers-classic';
import type { ExportNetworkOptions, TrainNetworkOptions } from '@covtinet/classifiers-dl';
import { InputError, note, type AnyExample, type Classifier } from '@covtinet/core';
import { readManifest, type ExportFiles, type StoredModel } from '@covtinet/core/node';
import type { TrainTransformerOptions } from '@covtinet/transformer-finetune';
import type { ZodObject } from 'zod';
import type { AutoOptions } from './auto.js';

export type TrainOptions = TrainNetworkOptions | TrainClassicOptions | TrainTransformerOptions | AutoOptions;
export type LoadOptions = Pick<TrainNetworkOptions, 'backend' | 'device' | 'threads' | 'onProgress'> & {
  /** Multiply a transformer's weights as 8-bit integers: faster, and slightly less exact. */
  int8?: boolean;
};

interface Family {
  /** Each package checks its own options. */
  train(examples: readonly AnyExample[], options: never): Promise<Classifier>;
  load(folder: string, options: LoadOptions): Promise<Classifier>;
  options(model: string): ZodObject | Promise<ZodObject>;
  pretrainedVersion?(options: never): Promise<string>;
  export?(model: StoredModel, options: ExportNetworkOptions): Promise<ExportFiles>;
}

async function networks(): Promise<Family> {
  const { trainNetwork, loadNetwork, exportNetwork, networkOptions } =
    await import('@covtinet/classifiers-dl');
  return { train: trainNetwork, load: loadNetwork, export: exportNetwork, options: networkOptions };
}

async function transformers(): Promise<Family> {
  const found = await import('@covtinet/transformer-finetune');
  return {
    train: found.trainTransformer,
    load: found.loadTransformer,
    export: found.exportTransformer,
    options: found.transformerOptions,
    pretrainedVersion: found.checkpointVersion,
  };
}

async function classics(): Promise<Family> {
  const { trainClassic, loadClassic, classicOptions } = await import('@covtinet/classifiers-classic');
  return { train: trainClassic, load: loadClassic, options: () => classicOptions };
}

/** `auto` keeps a model of another kind, or an ensemble. */
async function votes(): Promise<Family> {
  const [{ autoOptions, trainAuto }, { loadEnsemble }] = await Promise.all([
    import('./auto.js'),
    import('@covtinet/ensemble-voting'),
  ]);
  return {
    train: (examples, options) => trainAuto(train, examples, options),
    options: () => autoOptions,
    load: (folder, options) => loadEnsemble(folder, (member) => load(member, options)),
  };
}

const ANY_HUB_MODEL = 'hf:<hub id or folder>';

/** From a model's name to its package, which is imported when it is first needed. */
const FAMILIES = new Map([
  ...['covtinet', 'cnn', 'acnn', 'dcnn', 'vdcnn', 'lstm', 'bilstm', 'a-bilstm'].map(
    (name) => [name, networks] as const,
  ),
  ...['naive-bayes', 'svm', 'logistic', 'tree', 'forest'].map((name) => [name, classics] as const),
  ['bert-bilstm', transformers],
  ['auto', votes],
  [ANY_HUB_MODEL, transformers],
]);

export const MODEL_NAMES = [...FAMILIES.keys()];

function familyOf(
  model: string,
  refuse = (problem: string) => new InputError('bad-option', problem),
): Promise<Family> {
  const family = FAMILIES.get(String(model).startsWith('hf:') ? ANY_HUB_MODEL : model);
  if (family) return family();
  throw refuse(`There is no model "${model}". The models are: ${MODEL_NAMES.join(', ')}.`);
}

export async function familyOfFolder(folder: string): Promise<Family> {
  const { kind } = await readManifest(folder);
  return familyOf(
    kind === 'ensemble' ? 'auto' : kind,
    (problem) => new InputError('bad-model', problem, { file: folder, remedy: 'Upgrade CovTiNet.' }),
  );
}

/** Trains a classifier on labelled texts: CovTiNet, unless `model` names another. */
export async function train(
  examples: readonly AnyExample[],
  options: TrainOptions = {},
): Promise<Classifier> {
  const family = await familyOf(options.model ?? 'covtinet');
  return family.train(examples, options as never);
}

/** Opens a saved model of any kind. */
export async function load(folder: string, options: LoadOptions = {}): Promise<Classifier> {
  const model = await (await familyOfFolder(folder)).load(folder, options);
  // The CPU goes without saying, unless something else was asked for.
  if (model.device !== 'cpu' || !['auto', 'cpu', undefined].includes(options.device))
    note(options, `Predicting with ${model.backend} on ${model.device}.`);
  return model;
}

/** The schema of what `train` takes for a model. */
export async function optionsOf(model: string): Promise<ZodObject> {
  return (await familyOf(model)).options(model);
}

/** For a model that starts from pretrained weights, a string that changes when they do. */
export async function pretrainedVersion(options: TrainOptions): Promise<string | undefined> {
  return (await familyOf(options.model ?? 'covtinet')).pretrainedVersion?.(options as never);
}
