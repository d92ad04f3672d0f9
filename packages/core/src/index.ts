export { indexOfLargest, sizeOf, underPrefix, withPrefix } from './arrays.js';
export type { NamedArrays, NumberArray, ShapedArray } from './arrays.js';
export type {
  AnyExample,
  Classifier,
  Example,
  MultiLabelExample,
  Prediction,
  SaveOptions,
} from './classifier.js';
export { chooseLabels, predictionOf, probabilities } from './decision.js';
export type { MultiLabelRule } from './decision.js';
export { InputError } from './errors.js';
export type { InputErrorCode, InputErrorFacts } from './errors.js';
export { labelKey, labelsOf } from './labels.js';
export { describeIssues, oneOrMany, parseOptions, parseStored, withoutUndefined } from './options.js';
export { note, noteTexts } from './progress.js';
export type { Note, Progress, ProgressEvent, RunControl } from './progress.js';
export { Random } from './random.js';
export { extendHash, HashIndex, hashText } from './hash-index.js';
export { commonest, rememberWords, tally } from './maps.js';
export { seedOption } from './seed-option.js';
export { sizeOption } from './size-option.js';
export { counted, listed } from './wording.js';
