import { parseOptions, type RunControl } from '@covtinet/core';
import { MAX_BUCKETS, WordVectors } from '@covtinet/embeddings-core';
import {
  learningRateSchema,
  negativeSamplingSchema,
  trainNegativeSampling,
  withCorpus,
  type Corpus,
} from '@covtinet/embeddings-core/training';
import { z } from 'zod';
import { assignRows } from './subword-rows.js';

export const fastTextOptions = negativeSamplingSchema
  .extend({
    sample: negativeSamplingSchema.shape.sample.unwrap().default(1e-4),
    learningRate: learningRateSchema.default(0.05),
    /** The shortest and longest character n-grams, counting the brackets of `<word>`. */
    minN: z.int().min(1).max(32).default(3),
    maxN: z.int().min(1).max(32).default(6),
    /** N-grams are hashed to this many rows. Only those that occur take memory. */
    buckets: z.int().min(1).max(MAX_BUCKETS).default(2_000_000),
  })
  .refine(({ minN, maxN }) => minN <= maxN, { path: ['minN'], error: 'Too big: expected at most maxN' });

export type FastTextOptions = z.input<typeof fastTextOptions> & RunControl;

/** Skip-gram or CBOW on words and their character n-grams (Bojanowski et al. 2017). */
export async function trainFastText(corpus: Corpus, options: FastTextOptions = {}): Promise<WordVectors> {
  const settings = parseOptions(fastTextOptions, options);
  const { dim, minN, maxN, buckets, architecture, window, epochs, negative, sample } = settings;
  return withCorpus(corpus, options, async (encoded) => {
    const { words, counts, tokens } = encoded;
    const lists = await assignRows(words, settings, options.signal);
    const { input, output } = await trainNegativeSampling(
      encoded,
      lists,
      // With its flat noise distribution and high rate, skip-gram loses analogies if negatives are reused.
      { ...settings, noisePower: 0.5, freshNoise: architecture === 'skipgram' },
      options,
    );
    const { bucketIds, bucketRows } = lists;
    const wordRows = lists.starts.subarray(0, -1).map((start) => lists.rows[start]);
    const tableOf = (rows: ArrayLike<number>): WordVectors['rows'] => ({
      count: rows.length,
      dim,
      row: (index) => input(rows[index]),
    });
    return new WordVectors({
      words,
      counts,
      dim,
      rows: tableOf(wordRows),
      subwords: { minN, maxN, buckets, bucketIds, rows: tableOf(bucketRows) },
      fastText: {
        output: { count: words.length, dim, row: output },
        model: architecture,
        minCount: encoded.settings.minCount,
        ...{ window, epochs, negative, sample, tokens },
      },
    });
  });
}
