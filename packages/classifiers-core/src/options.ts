import { backendOptions, oneOrMany, seedOption } from '@covtinet/core';
import { z } from 'zod';
import { CLASS_WEIGHTINGS } from './class-weights.js';

declare module 'zod/v4/core' {
  /** What an option says of itself beside its `description`, for flags and the reference. */
  interface GlobalMeta {
    /** Its default in words, where that is no fixed value. */
    usual?: string;
    /** What stands for its value in the help. */
    placeholder?: string;
    /** Its flag is given once for each item. Other lists are joined by commas. */
    repeatable?: boolean;
    /** It has no flag. */
    libraryOnly?: boolean;
  }
}

export const METRIC_NAMES = { macroF1: 'macro-F1', microF1: 'micro-F1', accuracy: 'accuracy' };
export type Metric = keyof typeof METRIC_NAMES;
export const METRICS = Object.keys(METRIC_NAMES) as Metric[];

/** The options that every kind takes. */
export const sharedOptions = z.object({
  multiLabel: z
    .boolean()
    .default(false)
    .describe('a text may have any number of labels: a field such as a;b, or 0/1 columns'),
  metric: z.enum(METRICS).optional().meta({
    description: 'the score that choices and decisions serve',
    usual: 'macroF1, or microF1 for several labels a text',
  }),
  classWeights: z.enum(CLASS_WEIGHTINGS).optional().meta({
    description: 'weigh labels by their rarity, in place of a decision that is fitted to the metric',
  }),
  validFraction: z
    .number()
    .min(0)
    .max(0.5)
    .default(0)
    .describe('share of the data to split off for validation'),
  seed: seedOption,
  ...backendOptions.shape,
  checkpoint: z
    .string()
    .optional()
    .meta({ description: "a folder for the run's state, so that it can be resumed", libraryOnly: true }),
  resume: z.boolean().optional().describe('continue an interrupted run'),
  force: z.boolean().optional().describe('replace an earlier output, and discard an unfinished run'),
});

export type SharedSettings = z.output<typeof sharedOptions>;

export const metricOf = ({ multiLabel }: { multiLabel: boolean }, { metric }: { metric?: Metric }): Metric =>
  metric ?? (multiLabel ? 'microF1' : 'macroF1');

/** Unlabelled text: files, globs, or texts in memory. */
export const corpusOption = oneOrMany(z.union([z.string(), z.object({ texts: z.array(z.string()) })]))
  .default([])
  .meta({ description: 'unlabelled text to learn from first', placeholder: 'file', repeatable: true });

/** The part of `WordVectors` by which an option knows them. */
export interface VectorsInMemory {
  readonly dim: number;
  readonly words: readonly string[];
}

/** Word vectors: files, or `WordVectors` in memory. */
export const vectorsOption = oneOrMany(
  z.union([z.string(), z.custom<VectorsInMemory>((value) => 'dim' in Object(value))]),
)
  .default([])
  .meta({ description: 'word vectors to use', placeholder: 'file', repeatable: true });

export const timeBudgetOption = z.number().positive().max(2e6).default(600).meta({
  description: 'about how long training may take, by estimate and without downloads',
  placeholder: 'seconds',
});
