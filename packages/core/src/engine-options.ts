import { z } from 'zod';
import { BACKENDS, DEVICES } from './choices.js';

export const threadsOption = z
  .int()
  .min(1)
  .max(1024)
  .default(() => navigator.hardwareConcurrency)
  .meta({ description: 'threads to use', usual: 'one a core' });

/** Where a model computes. */
export const backendOptions = z.object({
  backend: z.enum(BACKENDS).default(BACKENDS[0]).describe('what runs a network'),
  device: z
    .enum(DEVICES)
    .default(DEVICES[0])
    .describe('where a network runs; auto takes a GPU that works and is faster than the CPU'),
  threads: threadsOption,
});

export const predictionOptions = backendOptions.extend({
  int8: z
    .boolean()
    .default(false)
    .describe("multiply a network's weights in 8 bits: faster, and slightly less exact"),
});

export type BackendOptions = z.input<typeof backendOptions>;
export type PredictionOptions = z.input<typeof predictionOptions>;
export type EngineSettings = z.output<typeof predictionOptions>;
