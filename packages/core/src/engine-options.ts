import { z } from 'zod';

export const threadsOption = z
  .int()
  .min(1)
  .max(1024)
  .default(() => navigator.hardwareConcurrency)
  .meta({ description: 'threads to use', usual: 'one a core' });

/** Where a model computes. */
export const backendOptions = z.object({
  backend: z.enum(['onnx', 'tfjs']).default('onnx').describe('what runs a network'),
  device: z
    .enum(['auto', 'cpu', 'cuda', 'webgpu'])
    .default('auto')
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
