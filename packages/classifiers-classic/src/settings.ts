import { wordOptions } from '@covtinet/task/presets';
import { z } from 'zod';

/** What decides a text's features. A saved model keeps these. */
export const featureSettings = wordOptions.extend({
  /** Word n-grams, character n-grams within words, and the mean of the words' vectors. */
  features: z
    .array(z.enum(['words', 'chars', 'vectors']))
    .min(1)
    .default(['words']),
  /** The longest word n-gram. */
  wordNgrams: z.int().min(1).max(5).default(1),
  /** The shortest and longest character n-gram, counting a space at either end of the word. */
  charNgrams: z
    .tuple([z.int().min(1), z.int().max(10)])
    .refine(([least, most]) => least <= most, 'expected the shorter first')
    .default([2, 5]),
  weighting: z.enum(['tfidf', 'counts']).default('tfidf'),
});

export const learnerSettings = z.object({
  /** For the SVM and logistic regression, the C of scikit-learn: a larger one fits the data more closely. */
  cost: z.number().positive().default(1),
  /** Naive Bayes adds this to every count. */
  smoothing: z.number().positive().default(1),
  trees: z.int().min(1).max(10_000).default(100),
  maxDepth: z.int().min(1).optional(),
  seed: z.int().min(0).default(1),
});

export type FeatureSettings = z.output<typeof featureSettings>;
export type LearnerSettings = z.output<typeof learnerSettings>;
