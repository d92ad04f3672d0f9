// How each word network is opened, apart from how it learns. It uses no file, thread or Node module.
import type { AnyKind, Engine } from '@covtinet/classifiers-core';
import type { Backend } from '@covtinet/tensor';
import { BODIES } from './architectures/bodies.js';

export const NETWORK_OPENERS: Pick<AnyKind, 'name' | 'open'>[] = Object.entries(BODIES).map(
  ([name, body]) => ({
    name,
    async open(model, engine: Engine<Backend>) {
      const { openNetwork } = await import('./stored-network.js');
      return openNetwork({ ...body, architecture: await body.architecture() }, model, engine);
    },
  }),
);
