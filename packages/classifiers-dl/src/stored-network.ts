import { InputError, parseStored, type NamedArrays } from '@covtinet/core';
import type { Manifest, StoredModel } from '@covtinet/core/node';
import type { Pca } from '@covtinet/positional-attention-fusion';
import type { Network } from '@covtinet/training';
import { z } from 'zod';
import { Corrections } from './corrections.js';
import { openEmbedding } from './embedding.js';
import { KIND_NAMES, KINDS } from './kinds.js';
import { LearnedWords } from './learned-words.js';
import { networkSettings, preprocessingSettings } from './settings.js';
import { wordNetwork, type WordNetworkParts } from './word-network.js';

const descriptionSchema = z.object({
  kind: z.enum(KIND_NAMES),
  preprocessing: preprocessingSettings,
  settings: networkSettings,
});

/** The model folder's part that holds one embedding. The others are `network`, `ngrams`, `terms` and `pca`. */
export const vectorsPart = (index: number): string => `vectors-${index}`;

export function describedBy(manifest: object): z.output<typeof descriptionSchema> {
  return parseStored(descriptionSchema, manifest);
}

type Described = { manifest: Pick<Manifest, 'kind' | 'labels' | 'preprocessing' | 'settings'> } & Pick<
  StoredModel,
  'parts'
>;

/** The network that a stored model describes, without its trained weights. */
export function storedNetwork(model: Described): Network<string[]> {
  return wordNetwork(networkParts(model));
}

export function networkParts({ manifest, parts }: Described): WordNetworkParts {
  const { kind, settings, preprocessing } = describedBy(manifest);
  const { architecture, groups } = KINDS[kind];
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
