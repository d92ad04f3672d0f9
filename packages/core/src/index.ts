export { indexOfLargest, shareable, sizeOf, underPrefix, withPrefix } from './arrays.js';
export type { NamedArrays, NumberArray, ShapedArray } from './arrays.js';
export type { AnyExample, Classifier, Example, MultiLabelExample, SaveOptions } from './classifier.js';
export { chooseLabels, predictionOf, predictOptions, probabilities, refinePrediction } from './decision.js';
export type { MultiLabelRule, OpenPrediction, Prediction, PredictOptions } from './decision.js';
export { InputError } from './errors.js';
export type { InputErrorCode, InputErrorFacts } from './errors.js';
export { labelKey, labelsOf } from './labels.js';
export {
  describeIssues,
  oneOrMany,
  parseCall,
  parseOptions,
  parseStored,
  withDefaults,
  withoutUndefined,
} from './options.js';
export { note, noteDetail, noteTexts } from './progress.js';
export type { Note, Progress, ProgressEvent, RunControl } from './progress.js';
export { Random } from './random.js';
export { extendHash, HashIndex, hashText } from './hash-index.js';
export { commonest, rememberWords, tally } from './maps.js';
export { seedOption } from './seed-option.js';
export { sizeOption } from './size-option.js';
export { requireTexts } from './texts.js';
export { counted, listed } from './wording.js';
export { stateOf } from './run-state.js';
export type { RunState } from './run-state.js';
export type { Calibration, Manifest, StoredModel } from './stored-model.js';
export { backendOptions, predictionOptions, threadsOption } from './engine-options.js';
export type { BackendOptions, EngineSettings, PredictionOptions } from './engine-options.js';
