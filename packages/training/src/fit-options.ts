import { z } from 'zod';
import { SCHEDULES } from './schedule.js';

export const fitOptions = z.object({
  /** The most epochs. The default grows as the data shrinks; see `defaultEpochs`. */
  epochs: z.int().min(1).optional(),
  batchSize: z.int().min(1).default(32),
  /** Batches whose gradients add up to one update. */
  accumulation: z.int().min(1).default(1),
  learningRate: z.number().positive().default(0.001),
  /** The learning rate of embedding tables. */
  rowLearningRate: z.number().positive().default(0.01),
  schedule: z.enum(SCHEDULES).default('linear'),
  /** The share of all steps over which the learning rate rises. */
  warmup: z.number().min(0).lt(1).default(0.05),
  weightDecay: z.number().min(0).default(0.01),
  clipNorm: z.number().positive().default(1),
  /** Training stops after this many epochs without a better validation score. */
  patience: z.int().min(1).default(5),
  seed: z.int().min(0).default(1),
});

export type FitSettings = z.output<typeof fitOptions>;

/** About 600 updates, which small data needs many epochs to reach, and 3 to 40 passes. */
export function defaultEpochs(stepsPerEpoch: number): number {
  return Math.min(40, Math.max(3, Math.ceil(600 / stepsPerEpoch)));
}
