import { wordOptions } from '@covtinet/task/presets';
import { fusionOptions } from '@covtinet/positional-attention-fusion';
import { z } from 'zod';
import { INPUT_FEATURES } from './learned-words.js';

export const preprocessingSettings = wordOptions.extend({
  /** What the network reads: word vectors, or vectors that it learns for words or n-grams of words. */
  input: z.enum(INPUT_FEATURES).default('vectors'),
});

/** What decides the network's graph. A saved model keeps these. */
export const networkSettings = fusionOptions.extend({
  kernels: z.array(z.int().min(1).max(32)).min(1).max(16).default([2, 3, 4]),
  filters: z.int().min(1).max(4096).default(128),
  /** DCNN's convolutions, or VDCNN's blocks of two. */
  depth: z.int().min(1).max(32).default(3),
  /** The size of an LSTM's state. */
  units: z.int().min(1).max(2048).default(128),
  dropout: z.number().min(0).lt(1).default(0.5),
  /** In training, the share of a text's words that are left out at random. */
  wordDropout: z.number().min(0).lt(1).default(0.2),
  /** Whether the vectors learn from the labels too. */
  fineTune: z.boolean().default(true),
});

export type NetworkSettings = z.output<typeof networkSettings>;
