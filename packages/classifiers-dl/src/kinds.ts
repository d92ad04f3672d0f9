import { acnn } from './architectures/acnn.js';
import type { Architecture } from './architectures/architecture.js';

export const EMBEDDING_METHODS = ['glove', 'fasttext', 'word2vec'] as const;
export type EmbeddingMethod = (typeof EMBEDDING_METHODS)[number];

interface Kind {
  architecture: Architecture;
  /** The vectors that it uses, and trains where none are given. */
  embeddings: EmbeddingMethod[];
  /** Where its defaults differ from the schema's. */
  defaults: { positionEncoding?: boolean; attention?: boolean };
}

/** The models of this package, by the name that `model` takes. */
export const KINDS = {
  covtinet: { architecture: acnn, embeddings: ['glove', 'fasttext'], defaults: {} },
  acnn: {
    architecture: acnn,
    embeddings: ['fasttext'],
    defaults: { positionEncoding: false, attention: false },
  },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;
export const KIND_NAMES = Object.keys(KINDS) as KindName[];
