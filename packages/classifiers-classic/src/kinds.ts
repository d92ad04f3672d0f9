import type { Learner } from './learners/learner.js';
import { logistic } from './learners/logistic.js';
import { naiveBayes } from './learners/naive-bayes.js';
import { svm } from './learners/svm.js';
import { forest, tree } from './learners/trees.js';
import type { FeatureSettings, LearnerSettings } from './settings.js';

export const KIND_NAMES = ['naive-bayes', 'svm', 'logistic', 'tree', 'forest'] as const;

/** The models of this package, and where their defaults differ from the schema's. */
export const KINDS: Record<
  (typeof KIND_NAMES)[number],
  { learner: Learner; defaults: Partial<FeatureSettings & LearnerSettings> }
> = {
  'naive-bayes': { learner: naiveBayes, defaults: { weighting: 'counts' } },
  svm: { learner: svm, defaults: { features: ['words', 'chars'], wordNgrams: 2, cost: 0.25 } },
  logistic: { learner: logistic, defaults: { features: ['words', 'chars'], wordNgrams: 2, cost: 5 } },
  tree: { learner: tree, defaults: {} },
  forest: { learner: forest, defaults: {} },
};
