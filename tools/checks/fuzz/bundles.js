// The checksum stops nearly every change, so most of these files are parts that are sealed after they are damaged.
import { readModel, readSafetensors, writeBundle } from '@covtinet/core/node';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safetensorsBytes } from '../../../packages/core/dist/safetensors.js';
import { open as openClassic } from '../../../packages/runtime/dist/packed/classic/index.js';
import { open as openAny } from '../../../packages/runtime/dist/packed/networks/node.js';
import { sealBundle } from '../../jest/seal-bundle.js';
import { inRepository } from '../../jest/sample.js';

const OPENERS = {
  svm: openClassic,
  'svm-vectors': openClassic,
  forest: openClassic,
  ensemble: openAny,
  encoder: openAny,
};

/** Writes each model as a whole bundle, as its safetensors body, and as its list of models. Gives what opens one. */
export async function writeBundleParts(folder) {
  const openers = new Map();
  for (const [name, open] of Object.entries(OPENERS)) {
    const [whole, body, list] = ['covtinet', 'safetensors', 'json'].map((ending) =>
      join(folder, `${name}.${ending}`),
    );
    await writeBundle(whole, await readModel(inRepository(`packages/classify/fixtures/format-2/${name}`)));
    writeFileSync(body, readFileSync(whole).subarray(24));
    const { arrays, metadata } = await readSafetensors(body);
    writeFileSync(list, metadata.models);
    openers.set(whole, open);
    openers.set(body, (bytes) => open(sealBundle([bytes])));
    openers.set(list, (bytes) => open(sealBundle(safetensorsBytes(arrays, { models: String(bytes) }))));
  }
  return (file) => openers.get(file)(readFileSync(file));
}
