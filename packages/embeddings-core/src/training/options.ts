import { seedOption, threadsOption } from '@covtinet/core';
import { wordOptions } from '@covtinet/task';
import { z } from 'zod';

const column = z.union([z.string(), z.int().positive()]);

/** How text becomes words. An `EncodedCorpus` has these fixed. */
export const corpusSchema = wordOptions.extend({
  /** Words seen fewer times are dropped. */
  minCount: z.int().min(1).default(5),
  /** Words that are kept however rare they are, if they occur at all. */
  keep: z.custom<Iterable<string>>((value) => Symbol.iterator in Object(value)).optional(),
  textColumn: z.union([column, z.array(column)]).optional(),
  sheet: column.optional(),
});

export const trainerSchema = corpusSchema.extend({
  dim: z.int().min(1).max(10_000).default(100),
  /** Words on each side that count as context. */
  window: z.int().min(1).max(1000).default(5),
  epochs: z.int().min(1).max(100_000).default(5),
  seed: seedOption,
  threads: threadsOption,
});

export const learningRateSchema = z.number().positive().max(10);

export const negativeSamplingSchema = trainerSchema.extend({
  architecture: z.enum(['skipgram', 'cbow']).default('skipgram'),
  /** Noise words for each prediction. */
  negative: z.int().min(1).max(1000).default(5),
  /** Words with a larger share of the corpus than this are thinned out; 0 keeps all. */
  sample: z.number().min(0).max(1).default(1e-3),
});
