// The entry for browsers that opens every kind.
import type { OnnxRuntime } from '@covtinet/tensor/inference';
import type { Open } from './model.js';
import { networkHost } from './network-host.js';
import { openBundle } from './open-bundle.js';
import { readSource } from './read-source.js';

export type { BundleSource, Model, Prediction, PredictOptions } from './model.js';

// The build without the GPU providers has half the Wasm to download.
const host = networkHost(
  'onnxruntime-web',
  () => import('onnxruntime-web/wasm') as Promise<unknown> as Promise<OnnxRuntime>,
);

export const open: Open = async (source) => openBundle(await readSource(await source), host);
