import type { AnySettings, FitContext, Fitted, Task } from '@covtinet/classifiers-core';
import { tally, underPrefix, withPrefix, type NamedArrays, type StoredModel } from '@covtinet/core';
import type { EmbeddingMethod } from '@covtinet/embeddings/methods';
import { readTrainingWords } from '@covtinet/task/presets';
import type { Backend } from '@covtinet/tensor';
import { fitClassifier } from '@covtinet/training';
import type { z } from 'zod';
import type { Body } from '../architectures/architecture.js';
import { chooseNgrams } from '../corrections.js';
import { openEmbedding } from '../embedding.js';
import { chooseTerms, termsOf } from '../learned-words.js';
import {
  networkSettings,
  preprocessingSettings,
  type commonSettings,
  type VectorSettings,
} from '../settings.js';
import { networkParts, vectorsPart } from '../stored-network.js';
import { wordNetwork } from '../word-network.js';
import { fitFusionPca } from './fit-fusion-pca.js';
import { DEFAULT_DIM, prepareVectors } from './prepare-vectors.js';

const USUAL_SMOOTHING = 0.1;

type Settings = AnySettings &
  VectorSettings &
  z.output<typeof preprocessingSettings> &
  z.output<typeof commonSettings> & { labelSmoothing?: number };

export async function fitNetwork(
  { embeddings, ...body }: Body & { embeddings: EmbeddingMethod[] },
  task: Task,
  settings: Settings,
  context: FitContext<Backend>,
): Promise<Fitted> {
  const read = (texts: string[], role: string): string[][] =>
    termsOf(readTrainingWords(texts, role, settings, context), settings.input);
  const items = { train: read(task.train.texts, 'training'), valid: read(task.valid.texts, 'validation') };
  const manifest = {
    labels: task.labels,
    preprocessing: preprocessingSettings.parse(settings),
    settings: networkSettings.parse(settings),
  };
  const backend = await context.engine.backend();
  const parts = await fixedParts(
    settings,
    { items: items.train, texts: task.train.texts, usual: embeddings },
    context,
  );
  const network = wordNetwork(networkParts(body, { manifest, parts }));
  const { labelSmoothing = task.multiLabel ? 0 : USUAL_SMOOTHING } = settings;
  const { weights, training, validScores } = await fitClassifier(
    { ...context, network, backend, task, items },
    { ...settings, labelSmoothing },
  );
  return { manifest: { ...manifest, training }, parts: { ...parts, network: weights }, validScores };
}

/** What is settled before the network trains. Threads make vectors differ from run to run, so they are kept. */
async function fixedParts(
  settings: Settings,
  { items, texts, usual }: { items: string[][]; texts: string[]; usual: EmbeddingMethod[] },
  { checkpoint, signal, onProgress }: FitContext,
): Promise<StoredModel['parts']> {
  if (settings.input !== 'vectors')
    return { terms: chooseTerms(items, settings.input, settings.dim ?? DEFAULT_DIM) };
  const saved = await checkpoint?.read<string[]>('vectors');
  if (saved) return Object.fromEntries(saved.facts.map((part) => [part, underPrefix(part, saved.arrays)]));

  const wordCounts = tally(items.flat());
  const vectors = await prepareVectors(settings, { signal, onProgress, texts, wordCounts, usual });
  const parts: Record<string, NamedArrays> = Object.fromEntries(
    vectors.map((arrays, index) => [vectorsPart(index), arrays]),
  );
  if (settings.fineTune) parts.ngrams = chooseNgrams(wordCounts);
  if (settings.fusion === 'pca') parts.pca = await fitFusionPca(vectors.map(openEmbedding), wordCounts);
  const arrays = Object.assign({}, ...Object.entries(parts).map(([part, set]) => withPrefix(part, set)));
  await checkpoint?.write('vectors', arrays, Object.keys(parts));
  return parts;
}
