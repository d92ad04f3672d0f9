import type { Engine, Scorer } from '@covtinet/classifiers-core';
import { InputError, parseStored, type Manifest, type NamedArrays, type StoredModel } from '@covtinet/core';
import type { Pca } from '@covtinet/positional-attention-fusion';
import { readWords } from '@covtinet/task/presets';
import type { Backend } from '@covtinet/tensor';
import { networkScorer } from '@covtinet/training/scoring';
import { z } from 'zod';
import type { Body } from './architectures/architecture.js';
import { Corrections } from './corrections.js';
import { openEmbedding } from './embedding.js';
import { LearnedWords, termsOf } from './learned-words.js';
import { networkSettings, preprocessingSettings } from './settings.js';
import { wordNetwork, type WordNetworkParts } from './word-network.js';

const descriptionSchema = z.object({
  preprocessing: preprocessingSettings,
  settings: networkSettings,
});

/** The model folder's part that holds one embedding. The others are `network`, `ngrams`, `terms` and `pca`. */
export const vectorsPart = (index: number): string => `vectors-${index}`;

export function describedBy(manifest: object): z.output<typeof descriptionSchema> {
  return parseStored(descriptionSchema, manifest);
}

type Described = { manifest: Pick<Manifest, 'labels' | 'preprocessing' | 'settings'> } & Pick<
  StoredModel,
  'parts'
>;

export function openNetwork(body: Body, model: StoredModel, engine: Engine<Backend>): Promise<Scorer> {
  const { preprocessing, settings } = describedBy(model.manifest);
  const parts = networkParts(body, model);
  const vocabularies = parts.learned ? [parts.learned] : parts.embeddings;
  const isKnown = (term: string): boolean => vocabularies.some((vocabulary) => vocabulary.knows(term));
  return networkScorer(wordNetwork(parts), model, engine, (texts) => {
    const { words, remarks } = readWords(texts, { ...preprocessing, maxLength: settings.maxLength });
    const items = termsOf(words, preprocessing.input);
    return { items, remarks, blank: [...items.keys()].filter((text) => !items[text].some(isKnown)) };
  });
}

/** The network that a stored model describes, without its trained weights. */
export function networkParts(
  { architecture, groups }: Body,
  { manifest, parts }: Described,
): WordNetworkParts {
  const { settings, preprocessing } = describedBy(manifest);
  const common = { architecture, groups, settings, classes: manifest.labels.length };
  if (preprocessing.input !== 'vectors')
    return { ...common, embeddings: [], learned: new LearnedWords(parts.terms ?? {}) };
  const embeddings = [openEmbedding(parts[vectorsPart(0)] ?? {})];
  while (parts[vectorsPart(embeddings.length)])
    embeddings.push(openEmbedding(parts[vectorsPart(embeddings.length)]));
  return {
    ...common,
    embeddings,
    corrections: settings.fineTune ? new Corrections(parts.ngrams ?? {}) : undefined,
    pca: settings.fusion === 'pca' ? storedPca(parts.pca ?? {}) : undefined,
  };
}

function storedPca({ mean, basis }: NamedArrays): Pca {
  if (mean?.data instanceof Float32Array && basis?.data instanceof Float32Array)
    return { mean: mean.data, basis: basis.data };
  throw new InputError('bad-model', "The model's principal components are missing.");
}
