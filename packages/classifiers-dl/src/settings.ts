import { corpusOption, vectorsOption } from '@covtinet/classifiers-core';
import { EMBEDDING_METHODS } from '@covtinet/embeddings/methods';
import { fusionOptions } from '@covtinet/positional-attention-fusion/options';
import { wordOptions } from '@covtinet/task';
import { z } from 'zod';

export const preprocessingSettings = wordOptions.extend({
  input: z
    .enum(['vectors', 'words', 'tfidf', '2-gram', '3-gram'])
    .default('vectors')
    .describe('what the network reads: word vectors, or vectors that it learns for words or runs of words'),
});

export type InputFeature = z.output<typeof preprocessingSettings>['input'];

/** Each architecture takes some of these. */
export const sizeSettings = z.object({
  kernels: z
    .array(z.int().min(1).max(32))
    .min(1)
    .max(16)
    .default([2, 3, 4])
    .describe('widths of the convolutions'),
  filters: z.int().min(1).max(4096).default(128).describe('filters of each convolution'),
  depth: z.int().min(1).max(32).default(3).describe("dcnn's convolutions, or vdcnn's blocks of two"),
  units: z.int().min(1).max(2048).default(128).describe("size of an LSTM's state"),
});

export const commonSettings = fusionOptions.extend({
  dropout: z.number().min(0).lt(1).default(0.5).describe('dropout before the output layer'),
  wordDropout: z.number().min(0).lt(1).default(0.2).describe('share of words left out at random in training'),
  fineTune: z
    .boolean()
    .default(true)
    .describe("let the word vectors, or bert-bilstm's encoder, learn from the labels"),
});

/** What decides the network's graph. A saved model keeps these. */
export const networkSettings = commonSettings.extend(sizeSettings.shape);
export type NetworkSettings = z.output<typeof networkSettings>;

/** Where a network's word vectors come from. */
export const vectorSettings = z.object({
  vectors: vectorsOption,
  corpus: corpusOption,
  embeddings: z.array(z.enum(EMBEDDING_METHODS)).optional().meta({
    description: 'the vectors to train, beside those given',
    usual: 'those that the model lacks',
  }),
  dim: z.int().min(2).max(2048).optional().meta({
    description: 'dimensions of the vectors that are trained',
    usual: "100, or the first given vectors'",
  }),
  embeddingEpochs: z
    .int()
    .min(1)
    .optional()
    .meta({ description: "passes of the vectors' training", usual: '3 to 50, more for less text' }),
});
export type VectorSettings = z.output<typeof vectorSettings>;
