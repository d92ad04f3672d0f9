import { parseOptions, type RunControl } from '@covtinet/core';
import { WordVectors } from '@covtinet/embeddings-core';
import {
  learningRateSchema,
  negativeSamplingSchema,
  trainNegativeSampling,
  withCorpus,
  type Corpus,
} from '@covtinet/embeddings-core/training';
import type { z } from 'zod';

export const word2VecOptions = negativeSamplingSchema.extend({ learningRate: learningRateSchema.optional() });

const LEARNING_RATES = { skipgram: 0.025, cbow: 0.05 };

export type Word2VecOptions = z.input<typeof word2VecOptions> & RunControl;

/** Skip-gram or CBOW with negative sampling (Mikolov et al. 2013). */
export async function trainWord2Vec(corpus: Corpus, options: Word2VecOptions = {}): Promise<WordVectors> {
  const settings = parseOptions(word2VecOptions, options);
  const { dim, architecture, learningRate = LEARNING_RATES[architecture] } = settings;
  return withCorpus(corpus, options, async (encoded) => {
    const { words, counts } = encoded;
    const starts = new Uint32Array(words.length + 1).map((_, word) => word);
    const { input } = await trainNegativeSampling(
      encoded,
      {
        starts,
        rows: starts.subarray(0, -1),
        shares: new Float32Array(words.length).fill(1),
        count: words.length,
      },
      { ...settings, learningRate, noisePower: 0.75 },
      options,
    );
    return new WordVectors({ words, counts, dim, rows: { count: words.length, dim, row: input } });
  });
}
