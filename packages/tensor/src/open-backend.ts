import { z } from 'zod';
import { parseOptions } from '@covtinet/core';
import { threadsOption } from '@covtinet/core/node';
import type { Backend } from './backend.js';

export const backendOptions = z.object({
  backend: z.enum(['onnx']).default('onnx'),
  device: z.enum(['auto', 'cpu']).default('auto'),
  threads: threadsOption,
});

export const predictionOptions = backendOptions.extend({
  /** Multiply large weights as 8-bit integers: faster, and slightly less exact. */
  int8: z.boolean().default(false),
});

export type PredictionOptions = z.input<typeof predictionOptions>;
export type BackendOptions = z.input<typeof backendOptions>;

// ONNX Runtime reports usage unless this is set before it loads. Only the main thread can set it for native
// code, so it is set on import, before this package can start a worker.
process.env.ORT_DISABLE_TELEMETRY = '1';

const BACKENDS = {
  onnx: async (threads: number) => (await import('./onnx/onnx-backend.js')).onnxBackend(threads),
};

export async function openBackend(options?: BackendOptions): Promise<Backend> {
  const { backend, threads } = parseOptions(backendOptions, options);
  return BACKENDS[backend](threads);
}
