export { splitLabelFields } from './label-fields.js';
export { asMultiLabel, labelSpellings, matchLabels, unifyLabels } from './labels.js';
export { countLeaks, repeatKey } from './repeats.js';
export { spellingKey } from './spelling-key.js';
export { foldExamples, noteUntested, splitExamples } from './split.js';
export type { FoldOptions, Split, SplitOptions } from './split.js';
export { isOftenUnspaced } from './unspaced.js';
export { presetOption, PRESETS, wordOptions } from './word-options.js';
export type { Preset } from './word-options.js';
