import type { Engine } from '@covtinet/classifiers-core';
import { NETWORK_OPENERS } from '@covtinet/classifiers-dl/scoring';
import { InputError } from '@covtinet/core';
import type { Backend } from '@covtinet/tensor/graph';
import type { OnnxRuntime } from '@covtinet/tensor/inference';
import { classicHost } from './classic-host.js';
import type { Host, Opener } from './open-bundle.js';

const openTransformer: Opener['open'] = async (model, engine) =>
  (await import('@covtinet/transformer-finetune/scoring')).openTransformer(model, engine as Engine<Backend>);
const openEncoder: Opener['open'] = async (model, engine) =>
  (await import('@covtinet/classifiers-encoder/scoring')).openEncoderModel(model, engine as Engine<Backend>);

/** Every kind. `load` imports the package `peer`, and is called when a bundle first needs it. */
export function networkHost(peer: string, load: () => Promise<OnnxRuntime>): Host {
  async function backend(): Promise<unknown> {
    const [{ inferenceBackend }, ort] = await Promise.all([
      import('@covtinet/tensor/inference'),
      load().catch((cause: unknown) => {
        throw new InputError('unavailable', `This model runs on ${peer}, which did not load.`, {
          remedy: `Run "npm install ${peer}".`,
          cause,
        });
      }),
    ]);
    return inferenceBackend(ort, navigator.hardwareConcurrency);
  }
  return {
    openers: [
      ...classicHost.openers,
      ...NETWORK_OPENERS,
      { name: 'encoder', open: openEncoder },
      { name: 'hf:', open: openTransformer },
      { name: 'bert-bilstm', open: openTransformer },
    ],
    remedy: 'Upgrade @covtinet/runtime.',
    backend,
  };
}
