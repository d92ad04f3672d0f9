import { parseOptions, type Example, type RunControl } from '@covtinet/core';
import { WordVectors } from '@covtinet/embeddings-core';
import { backendOptions } from '@covtinet/tensor';
import { fitOptions } from '@covtinet/training';
import { z } from 'zod';
import { EMBEDDING_METHODS, KIND_NAMES, KINDS } from '../kinds.js';
import { networkSettings, preprocessingSettings } from '../settings.js';

const vectorSource = z.union([z.string(), z.instanceof(WordVectors)]);
const corpusSource = z.union([z.string(), z.object({ texts: z.array(z.string()) })]);
const asList = <Item>(item: Item): Item[] => [item];

const settingsSchema = z.strictObject({
  model: z.enum(KIND_NAMES).default('covtinet'),
  ...preprocessingSettings.shape,
  ...networkSettings.shape,
  ...fitOptions.shape,
  ...backendOptions.shape,
  classWeights: z.enum(['sqrt', 'balanced', 'none']).default('sqrt'),
  labelSmoothing: z.number().min(0).lt(1).default(0.1),
  /** The share of the examples that is set aside for validation when `valid` is not given. */
  validFraction: z.number().min(0).max(0.5).default(0.1),
  /** Vector files, or vectors in memory. */
  vectors: z.union([z.array(vectorSource), vectorSource.transform(asList)]).default([]),
  /** Unlabelled text for the vectors that are trained: files, globs, or texts in memory. */
  corpus: z.union([z.array(corpusSource), corpusSource.transform(asList)]).default([]),
  /** The vectors to train, beside those given. By default, those that the model lacks. */
  embeddings: z.array(z.enum(EMBEDDING_METHODS)).optional(),
  /** The width of the vectors that are trained: by default that of the first given, or else 100. */
  dim: z.int().min(2).max(2048).optional(),
  /** Passes of the vectors' training. The default grows as the text shrinks. */
  embeddingEpochs: z.int().min(1).optional(),
});

export type TrainSettings = z.output<typeof settingsSchema>;

export interface TrainNetworkOptions extends z.input<typeof settingsSchema>, RunControl {
  valid?: readonly Example[];
  /** A folder that keeps the run's state, so that it can be resumed. Remove it once the model is saved. */
  checkpoint?: string;
  /** Continue the run in `checkpoint`. */
  resume?: boolean;
  /** Discard the run in `checkpoint`. */
  force?: boolean;
}

export function trainSettings(options: z.input<typeof settingsSchema>): TrainSettings {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const { model } = parseOptions(settingsSchema, given);
  return parseOptions(settingsSchema, { ...KINDS[model].defaults, ...given });
}
