// How each classic kind is opened, apart from how it learns. It uses no file, thread, Wasm or Node module.
import type { AnyKind } from '@covtinet/classifiers-core';
import { openPlanes } from './learners/linear.js';
import { openTrees } from './learners/trees.js';
import { openClassic } from './open-classic.js';

const LEARNERS = {
  svm: openPlanes,
  logistic: openPlanes,
  'naive-bayes': openPlanes,
  tree: openTrees,
  forest: openTrees,
};

export const CLASSIC_OPENERS: Pick<AnyKind, 'name' | 'open'>[] = Object.entries(LEARNERS).map(
  ([name, open]) => ({
    name,
    open: (model) => openClassic({ open }, model),
  }),
);
