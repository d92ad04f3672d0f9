import { defineKind, type ModelKind } from '@covtinet/classifiers-core';
import { withDefaults } from '@covtinet/core';
import type { EmbeddingMethod } from '@covtinet/embeddings/methods';
import type { Backend } from '@covtinet/tensor';
import { NETWORK_TRAITS, networkFitOptions } from '@covtinet/training/options';
import type { z } from 'zod';
import type { Architecture, Body } from './architectures/architecture.js';
import { BODIES } from './architectures/bodies.js';
import { commonSettings, preprocessingSettings, sizeSettings, vectorSettings } from './settings.js';

export type { Architecture, Body };

const OPTIONS = {
  ...preprocessingSettings.shape,
  ...vectorSettings.shape,
  ...commonSettings.shape,
  ...networkFitOptions,
};
type Defaults = Partial<z.output<z.ZodObject<typeof OPTIONS>>>;

interface NetworkKind<Name, Sizes> {
  name: Name;
  about: string;
  architecture(): Promise<Architecture>;
  /** The architecture's own options. */
  sizes: Sizes;
  /** The vectors that it uses, and trains where none are given. */
  embeddings?: EmbeddingMethod[];
  defaults?: Defaults;
  /** The most length groups, for a network whose steps cost more than its padding. */
  groups?: number;
}

/** A network over word vectors. Its code loads when it is first used. */
export function networkKind<const Name extends string, Sizes extends z.ZodRawShape>({
  name,
  about,
  architecture,
  sizes,
  embeddings = ['fasttext'],
  defaults,
  groups,
}: NetworkKind<Name, Sizes>): ModelKind<Name, typeof OPTIONS & Sizes, Backend> & { body(): Promise<Body> } {
  const body = async (): Promise<Body> => ({ architecture: await architecture(), groups });
  const plain = { positionEncoding: false, attention: false };
  const kind = defineKind<Name, typeof OPTIONS, Backend>({
    ...NETWORK_TRAITS,
    name,
    about,
    options: { ...withDefaults(OPTIONS, { ...plain, ...defaults }), ...sizes },
    usualClassWeights: 'sqrt',
    unused({ input, vectors, embeddings: named }) {
      const learns = input !== 'vectors' && `the "${input}" input learns its own vectors from the labels`;
      const trainsNone =
        learns ||
        ((named ? named.length === 0 : vectors.length >= embeddings.length) && 'no vectors are trained');
      return {
        vectors: learns,
        embeddings: learns,
        fusion: learns,
        fineTune: learns,
        corpus: trainsNone,
        embeddingEpochs: trainsNone,
        dim: !learns && trainsNone,
      };
    },
    async fingerprint({ vectors, corpus }) {
      const { fingerprintSources } = await import('@covtinet/training/fingerprint');
      return { vectors: await fingerprintSources(vectors), corpus: await fingerprintSources(corpus) };
    },
    fit: async (task, settings, context) =>
      (await import('./train/fit-network.js')).fitNetwork(
        { ...(await body()), embeddings },
        task,
        settings,
        context,
      ),
    open: async (model, engine) =>
      (await import('./stored-network.js')).openNetwork(await body(), model, engine),
    export: async (model, request) => (await import('./export.js')).exportWith(await body(), model, request),
  });
  return { ...(kind as unknown as ModelKind<Name, typeof OPTIONS & Sizes, Backend>), body };
}

const { kernels, filters, depth, units } = sizeSettings.shape;

export const NETWORK_KINDS = [
  networkKind({
    name: 'covtinet',
    about: 'fused, attended GloVe and fastText vectors under an attention CNN',
    ...BODIES.covtinet,
    sizes: { kernels, filters },
    embeddings: ['glove', 'fasttext'],
    defaults: { positionEncoding: true, attention: true },
  }),
  networkKind({
    name: 'cnn',
    about: 'convolutions of several widths over word vectors',
    ...BODIES.cnn,
    sizes: { kernels, filters },
  }),
  networkKind({
    name: 'acnn',
    about: 'a CNN with attention over its pooled features',
    ...BODIES.acnn,
    sizes: { kernels, filters },
  }),
  networkKind({
    name: 'dcnn',
    about: 'a stack of convolutions',
    ...BODIES.dcnn,
    sizes: { filters, depth },
  }),
  networkKind({
    name: 'vdcnn',
    about: 'residual blocks of convolutions',
    ...BODIES.vdcnn,
    sizes: withDefaults({ filters, depth }, { filters: 64, depth: 4 }),
    defaults: { dropout: 0.2 },
  }),
  networkKind({
    name: 'lstm',
    about: 'an LSTM over word vectors',
    ...BODIES.lstm,
    sizes: { units },
  }),
  networkKind({
    name: 'bilstm',
    about: 'an LSTM in both directions',
    ...BODIES.bilstm,
    sizes: { units },
  }),
  networkKind({
    name: 'a-bilstm',
    about: "a BiLSTM with attention over each direction's states",
    ...BODIES['a-bilstm'],
    sizes: { units },
    embeddings: ['word2vec'],
    defaults: { batchSize: 50 },
  }),
] as const;
