import { sharedOptions } from '@covtinet/classifiers-core';
import { seedOption, withDefaults } from '@covtinet/core';
import { z } from 'zod';
import { SCHEDULES } from './schedule.js';

export const fitOptions = z.object({
  epochs: z
    .int()
    .min(1)
    .optional()
    .meta({ description: 'the most passes over the data', usual: '3 to 40, for about 600 updates' }),
  batchSize: z.int().min(1).default(32).describe('texts in one batch'),
  accumulation: z.int().min(1).default(1).describe('batches whose gradients add up to one update'),
  learningRate: z.number().positive().default(0.001).describe('the peak learning rate of AdamW'),
  rowLearningRate: z.number().positive().default(0.01).describe('the learning rate of embedding tables'),
  schedule: z.enum(SCHEDULES).default('linear').describe('how the learning rate falls'),
  warmup: z
    .number()
    .min(0)
    .lt(1)
    .default(0.05)
    .describe('share of the updates over which the learning rate rises'),
  weightDecay: z.number().min(0).default(0.01).describe('the weight decay of matrices'),
  clipNorm: z.number().positive().default(1).describe('the largest norm of a gradient'),
  patience: z
    .int()
    .min(1)
    .default(5)
    .describe('stop after this many epochs without a better validation score'),
  seed: seedOption,
});

export type FitSettings = z.output<typeof fitOptions>;

/** The options of every network that learns from labels. */
export const networkFitOptions = {
  ...fitOptions.shape,
  ...withDefaults({ validFraction: sharedOptions.shape.validFraction }, { validFraction: 0.1 }),
  labelSmoothing: z.number().min(0).lt(1).optional().meta({
    description: 'share of each target that is spread over all labels',
    usual: '0.1 for a word network with one label a text, else 0',
  }),
};

/** The traits of every such network. */
export const NETWORK_TRAITS = { softLabels: true, needsValidation: true, usesBackend: true, resumable: true };

/** About 600 updates, which small data needs many epochs to reach, and 3 to 40 passes. */
export function defaultEpochs(stepsPerEpoch: number): number {
  return Math.min(40, Math.max(3, Math.ceil(600 / stepsPerEpoch)));
}
