import { InputError, oneOrMany, parseOptions, withoutUndefined, type AnyExample } from '@covtinet/core';
import { corpusOption, taskOptions } from '@covtinet/datasets';
import { EMBEDDING_METHODS } from '@covtinet/embeddings/methods';
import { WordVectors } from '@covtinet/embeddings-core';
import { backendOptions } from '@covtinet/tensor';
import { classifierFitOptions, type Resumable } from '@covtinet/training';
import { z } from 'zod';
import { KIND_NAMES, KINDS } from '../kinds.js';
import { networkSettings, preprocessingSettings } from '../settings.js';

const vectorSource = z.union([z.string(), z.instanceof(WordVectors)]);

export const settingsSchema = z.strictObject({
  model: z.enum(KIND_NAMES).default('covtinet'),
  ...preprocessingSettings.shape,
  ...networkSettings.shape,
  ...taskOptions.shape,
  ...classifierFitOptions.shape,
  ...backendOptions.shape,
  /** Vector files, or vectors in memory. */
  vectors: oneOrMany(vectorSource).default([]),
  /** Unlabelled text for the vectors that are trained: files, globs, or texts in memory. */
  corpus: corpusOption.default([]),
  /** The vectors to train, beside those given. By default, those that the model lacks. */
  embeddings: z.array(z.enum(EMBEDDING_METHODS)).optional(),
  /** The width of the vectors that are trained: by default that of the first given, or else 100. */
  dim: z.int().min(2).max(2048).optional(),
  /** Passes of the vectors' training. The default grows as the text shrinks. */
  embeddingEpochs: z.int().min(1).optional(),
});

export type TrainSettings = z.output<typeof settingsSchema>;

export interface TrainNetworkOptions extends z.input<typeof settingsSchema>, Resumable {
  valid?: readonly AnyExample[];
}

export function trainSettings(options: z.input<typeof settingsSchema>): TrainSettings {
  const given = withoutUndefined(options);
  const { model } = parseOptions(settingsSchema, given);
  const settings = parseOptions(settingsSchema, { ...KINDS[model].defaults, ...given });
  const wantsVectors =
    settings.vectors.length + settings.corpus.length > 0 || settings.embeddings || settings.fusion === 'pca';
  if (settings.input === 'vectors' || !wantsVectors) return settings;
  throw new InputError(
    'bad-option',
    `The "${settings.input}" input learns its own vectors from the labels.`,
    {
      remedy: 'Leave out --vectors, --corpus, --embeddings and --fusion, or use --input vectors.',
    },
  );
}
