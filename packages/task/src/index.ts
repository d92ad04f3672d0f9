export { splitLabelFields } from './label-fields.js';
export { asMultiLabel, labelSpellings, matchLabels, unifyLabels } from './labels.js';
export { countLeaks, repeatKey } from './repeats.js';
export { spellingKey } from './spelling-key.js';
export { foldExamples, splitExamples } from './split.js';
export type { FoldOptions, Split, SplitOptions } from './split.js';
