import { defineKind, vectorsOption, type ModelKind } from '@covtinet/classifiers-core';
import { withDefaults } from '@covtinet/core';
import type { z } from 'zod';
import type { Learner } from './learners/learner.js';
import {
  featureSettings,
  featuresOption,
  learnerSettings,
  SVM_COST,
  type FeatureSettings,
} from './settings.js';

type Features = FeatureSettings['features'];
type FeatureOptions = Omit<typeof featureSettings.shape, 'features'> & {
  features: ReturnType<typeof featuresOption>;
};
type Chosen = { features?: Features; vectors?: readonly unknown[] };

interface ClassicKind<Name, Own> {
  name: Name;
  about: string;
  learner(): Promise<Learner>;
  options: Own;
  features: Features;
  defaults?: Partial<Pick<z.output<typeof featureSettings>, 'wordNgrams' | 'weighting'>>;
  softLabels?: boolean;
  usualScale?: number;
}

/** A learner over n-grams or mean word vectors. Its code loads when it is first used. */
function classicKind<const Name extends string, Own extends z.ZodRawShape>({
  learner,
  options,
  features: usual,
  defaults = {},
  ...traits
}: ClassicKind<Name, Own>): ModelKind<Name, FeatureOptions & Own> {
  const featuresOf = ({ features, vectors = [] }: Chosen): Features =>
    features ?? (vectors.length > 0 ? ['vectors'] : usual);
  const kind = defineKind({
    ...traits,
    options: {
      ...withDefaults(featureSettings.shape, defaults),
      features: featuresOption(usual),
      ...(options as object),
    },
    // A text takes some microseconds, so a chunk can be large.
    serving: { chunkCharacters: 200_000 },
    unused(settings) {
      const features = featuresOf(settings);
      const lacking = (...wanted: Features): string | false =>
        !wanted.some((feature) => features.includes(feature)) && `\`features\` has no ${wanted.join(' or ')}`;
      return {
        wordNgrams: lacking('words'),
        charNgrams: lacking('chars'),
        weighting: lacking('words', 'chars'),
        vectors: lacking('vectors'),
      };
    },
    async fit(task, settings, context) {
      const [{ fitClassic }, own] = await Promise.all([import('./fit-classic.js'), learner()]);
      return fitClassic(own, task, { ...settings, features: featuresOf(settings) }, context);
    },
    async open(model) {
      const [{ openClassic }, own] = await Promise.all([import('./open-classic.js'), learner()]);
      return openClassic(own, model);
    },
  });
  return kind as unknown as ModelKind<Name, FeatureOptions & Own>;
}

const { cost, smoothing, trees, maxDepth } = learnerSettings.shape;
const vectors = vectorsOption;

export const CLASSIC_KINDS = [
  classicKind({
    name: 'svm',
    about: 'a linear support vector machine',
    learner: async () => (await import('./learners/svm.js')).svm,
    options: { ...withDefaults({ cost }, { cost: SVM_COST }), vectors },
    features: ['words', 'chars'],
    defaults: { wordNgrams: 2 },
    usualScale: 4,
  }),
  classicKind({
    name: 'logistic',
    about: 'logistic regression',
    learner: async () => (await import('./learners/logistic.js')).logistic,
    options: { ...withDefaults({ cost }, { cost: 5 }), vectors },
    features: ['words', 'chars'],
    defaults: { wordNgrams: 2 },
    softLabels: true,
  }),
  classicKind({
    name: 'naive-bayes',
    about: 'multinomial naive Bayes',
    learner: async () => (await import('./learners/naive-bayes.js')).naiveBayes,
    options: { smoothing },
    features: ['words'],
    defaults: { weighting: 'counts' },
    softLabels: true,
  }),
  classicKind({
    name: 'tree',
    about: 'a decision tree',
    learner: async () => (await import('./learners/trees.js')).tree,
    options: { maxDepth, vectors },
    features: ['words'],
  }),
  classicKind({
    name: 'forest',
    about: 'a random forest',
    learner: async () => (await import('./learners/trees.js')).forest,
    options: { trees, maxDepth, vectors },
    features: ['words'],
  }),
] as const;
