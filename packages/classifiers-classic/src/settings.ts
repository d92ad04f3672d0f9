import { wordOptions } from '@covtinet/task';
import { z } from 'zod';

const features = z.array(z.enum(['words', 'chars', 'vectors'])).min(1);

/** What decides a text's features. A saved model keeps these. */
export const featureSettings = wordOptions.extend({
  features: features.default(['words']),
  wordNgrams: z.int().min(1).max(5).default(1).describe('the longest word n-gram'),
  charNgrams: z
    .tuple([z.int().min(1), z.int().max(10)])
    .refine(([least, most]) => least <= most, 'expected the shorter first')
    .default([2, 5])
    .describe('the shortest and longest character n-gram, counting a space at either end of the word'),
  weighting: z.enum(['tfidf', 'counts']).default('tfidf').describe("an n-gram's value"),
});

/** A shrunk model has a weighting of its own: counts over the square root of the text's words. */
export const storedFeatures = featureSettings.extend({
  weighting: z.enum(['tfidf', 'counts', 'scaled']).default('tfidf'),
});

/** Its default is the kind's own, or `vectors` where some are given. */
export const featuresOption = (usual: string[]): z.ZodOptional<typeof features> =>
  features.optional().meta({
    description: 'word n-grams, character n-grams within words, or the mean of the word vectors',
    usual: usual.join(),
  });

export const SVM_COST = 0.25;

export const learnerSettings = z.object({
  cost: z
    .number()
    .positive()
    .default(1)
    .describe('the C of scikit-learn: a larger one fits the data more closely'),
  smoothing: z.number().positive().default(1).describe('what is added to each count'),
  trees: z.int().min(1).max(10_000).default(100).describe('trees of the forest'),
  maxDepth: z.int().min(1).optional().describe('the most levels of a tree'),
});

export type FeatureSettings = z.output<typeof storedFeatures>;
export type LearnerSettings = z.output<typeof learnerSettings> & { seed: number };
