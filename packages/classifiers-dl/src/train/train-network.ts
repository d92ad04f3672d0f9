import {
  InputError,
  note,
  underPrefix,
  withPrefix,
  type Classifier,
  type Example,
  type NamedArrays,
  type RunControl,
} from '@covtinet/core';
import type { StoredModel } from '@covtinet/core/node';
import { hashExamples } from '@covtinet/datasets';
import { backendOptions, openBackend } from '@covtinet/tensor';
import { Checkpoint, classWeights, fit, singleLabel } from '@covtinet/training';
import { chooseNgrams } from '../corrections.js';
import { openEmbedding } from '../embedding.js';
import { neuralClassifier } from '../neural-classifier.js';
import { networkSettings, preprocessingSettings } from '../settings.js';
import { storedNetwork, vectorsPart } from '../stored-network.js';
import { fitFusionPca } from './fit-fusion-pca.js';
import { trainSettings, type TrainNetworkOptions, type TrainSettings } from './options.js';
import { prepareData, type PreparedData } from './prepare-data.js';
import { prepareVectors } from './prepare-vectors.js';
import { runIdentity } from './run-identity.js';

export async function trainNetwork(
  examples: readonly Example[],
  options: TrainNetworkOptions = {},
): Promise<Classifier> {
  const { valid, checkpoint: folder, resume, force, signal, onProgress, ...rest } = options;
  const control = { signal, onProgress };
  const settings = trainSettings(rest);
  const data = prepareData({ examples, valid }, settings, control);
  const checkpoint = folder
    ? await Checkpoint.open(folder, await runIdentity(settings, examples, valid), { resume, force })
    : undefined;
  if (resume && checkpoint?.empty) note(control, 'There is no run to resume, so a new one starts.');
  try {
    const manifest = {
      kind: settings.model,
      labels: data.labels,
      preprocessing: preprocessingSettings.parse(settings),
      settings: networkSettings.parse(settings),
      seed: settings.seed,
      dataHash: hashExamples(examples),
    };
    const parts = await fixedParts(settings, data, control, checkpoint);
    const { weights, ...course } = await fit(
      {
        ...control,
        network: storedNetwork({ manifest, parts }),
        objective: singleLabel(
          classWeights(data.train.targets, data.labels.length, settings.classWeights),
          settings.labelSmoothing,
        ),
        backend: await openBackend(settings),
        train: data.train,
        valid: data.valid,
        checkpoint,
      },
      settings,
    );
    const training = {
      ...course,
      classWeights: settings.classWeights,
      trainedOn: data.train.items.length,
      validatedOn: data.valid.items.length,
    };
    return neuralClassifier(
      { manifest: { ...manifest, training }, parts: { ...parts, network: weights } },
      backendOptions.parse(settings),
    );
  } catch (error) {
    // A run that diverged would do so again, and would only stand in the way of the next.
    if (checkpoint?.empty || (error instanceof InputError && error.code === 'diverged'))
      await checkpoint?.remove();
    throw error;
  }
}

/** What is settled before the network trains. Threads make vectors differ from run to run, so they are kept. */
async function fixedParts(
  settings: TrainSettings,
  { train, texts }: PreparedData,
  control: RunControl,
  checkpoint?: Checkpoint,
): Promise<StoredModel['parts']> {
  const saved = await checkpoint?.read<string[]>('vectors');
  if (saved) return Object.fromEntries(saved.facts.map((part) => [part, underPrefix(part, saved.arrays)]));

  const wordCounts = new Map<string, number>();
  for (const words of train.items)
    for (const word of words) wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1);
  const vectors = await prepareVectors(settings, { ...control, texts, wordCounts });
  const parts: Record<string, NamedArrays> = Object.fromEntries(
    vectors.map((arrays, index) => [vectorsPart(index), arrays]),
  );
  if (settings.fineTune) parts.ngrams = chooseNgrams(wordCounts);
  if (settings.fusion === 'pca') parts.pca = await fitFusionPca(vectors.map(openEmbedding), wordCounts);
  const arrays = Object.assign({}, ...Object.entries(parts).map(([part, set]) => withPrefix(part, set)));
  await checkpoint?.write('vectors', arrays, Object.keys(parts));
  return parts;
}
