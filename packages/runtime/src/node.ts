// The entry for Node, which opens every kind, and files too.
import { explainFileError } from '@covtinet/core/file-errors';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { BundleSource, Open } from './model.js';
import { networkHost } from './network-host.js';
import { openBundle } from './open-bundle.js';
import { readSource, type NamedBytes } from './read-source.js';

export type { BundleSource, Model, Prediction, PredictOptions } from './model.js';

const host = networkHost('onnxruntime-node', () => {
  // ONNX Runtime reports usage unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node');
});

async function read(source: BundleSource): Promise<NamedBytes> {
  const address = typeof source === 'string' || source instanceof URL ? String(source) : undefined;
  if (address === undefined || /^(https?|data|blob):/i.test(address)) return readSource(source);
  const name = address.startsWith('file:') ? fileURLToPath(address) : address;
  const bytes = await readFile(name).catch((error: unknown) => {
    throw explainFileError(error, name);
  });
  return { bytes, name };
}

export const open: Open = async (source) => openBundle(await read(await source), host);
