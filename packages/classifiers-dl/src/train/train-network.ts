import {
  tally,
  underPrefix,
  withPrefix,
  type AnyExample,
  type Classifier,
  type NamedArrays,
  type RunControl,
} from '@covtinet/core';
import type { StoredModel } from '@covtinet/core/node';
import { prepareTask, tokenizeTask } from '@covtinet/datasets';
import { backendOptions, openBackend } from '@covtinet/tensor';
import { fitClassifier, withCheckpoint, type Checkpoint } from '@covtinet/training';
import { chooseNgrams } from '../corrections.js';
import { openEmbedding } from '../embedding.js';
import { chooseTerms, termsOf } from '../learned-words.js';
import { neuralClassifier } from '../neural-classifier.js';
import { networkSettings, preprocessingSettings } from '../settings.js';
import { storedNetwork, vectorsPart } from '../stored-network.js';
import { fitFusionPca } from './fit-fusion-pca.js';
import { trainSettings, type TrainNetworkOptions, type TrainSettings } from './options.js';
import { DEFAULT_DIM, prepareVectors } from './prepare-vectors.js';
import { runIdentity } from './run-identity.js';

export async function trainNetwork(
  examples: readonly AnyExample[],
  options: TrainNetworkOptions = {},
): Promise<Classifier> {
  const { valid, checkpoint, resume, force, signal, onProgress, ...rest } = options;
  const control = { signal, onProgress };
  const settings = trainSettings(rest);
  const task = prepareTask({ examples, valid }, settings, control);
  const words = tokenizeTask(task, settings, control);
  const items = { train: termsOf(words.train, settings.input), valid: termsOf(words.valid, settings.input) };
  const description = {
    kind: settings.model,
    labels: task.labels,
    preprocessing: preprocessingSettings.parse(settings),
    settings: networkSettings.parse(settings),
  };
  const identity = (): Promise<object> => runIdentity(settings, task);
  return withCheckpoint({ checkpoint, resume, force, ...control }, identity, async (checkpoint) => {
    const backend = await openBackend(settings);
    const parts = await fixedParts(
      settings,
      { items: items.train, texts: task.train.texts },
      control,
      checkpoint,
    );
    const network = storedNetwork({ manifest: description, parts });
    const { weights, outcome } = await fitClassifier(
      { ...control, network, backend, task, items, checkpoint },
      settings,
    );
    return neuralClassifier(
      { manifest: { ...description, ...outcome }, parts: { ...parts, network: weights } },
      backendOptions.parse(settings),
    );
  });
}

/** What is settled before the network trains. Threads make vectors differ from run to run, so they are kept. */
async function fixedParts(
  settings: TrainSettings,
  { items, texts }: { items: string[][]; texts: string[] },
  control: RunControl,
  checkpoint?: Checkpoint,
): Promise<StoredModel['parts']> {
  if (settings.input !== 'vectors')
    return { terms: chooseTerms(items, settings.input, settings.dim ?? DEFAULT_DIM) };
  const saved = await checkpoint?.read<string[]>('vectors');
  if (saved) return Object.fromEntries(saved.facts.map((part) => [part, underPrefix(part, saved.arrays)]));

  const wordCounts = tally(items.flat());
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
