import { threadsOption } from '@covtinet/core/node';
import { z } from 'zod';

export const backendOptions = z.object({
  backend: z.enum(['onnx', 'tfjs']).default('onnx'),
  /** `auto` takes a GPU that works and is faster than the CPU, or else the CPU. */
  device: z.enum(['auto', 'cpu', 'cuda', 'webgpu']).default('auto'),
  threads: threadsOption,
});

export const predictionOptions = backendOptions.extend({
  /** Multiply large weights as 8-bit integers, on ONNX Runtime's CPU provider: faster, and slightly less exact. */
  int8: z.boolean().default(false),
});

export type PredictionOptions = z.input<typeof predictionOptions>;
export type BackendOptions = z.input<typeof backendOptions>;
