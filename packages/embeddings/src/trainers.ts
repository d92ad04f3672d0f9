import { fastTextOptions, trainFastText } from '@covtinet/embeddings-fasttext';
import { gloveOptions, trainGlove } from '@covtinet/embeddings-glove';
import { trainWord2Vec, word2VecOptions } from '@covtinet/embeddings-word2vec';
import type { EmbeddingMethod } from './methods.js';

/** Each method's trainer, and the schema of its options. */
export const VECTOR_TRAINERS = {
  glove: { train: trainGlove, schema: gloveOptions },
  fasttext: { train: trainFastText, schema: fastTextOptions },
  word2vec: { train: trainWord2Vec, schema: word2VecOptions },
} satisfies Record<EmbeddingMethod, unknown>;
