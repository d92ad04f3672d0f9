export { InputError } from '@covtinet/core';
export type { Classifier, Example, Prediction } from '@covtinet/core';
export { evaluate } from './evaluate.js';
export { load, train } from './families.js';
export type { LoadOptions, TrainOptions } from './families.js';
export { predictRows, writePredictions } from './predict-rows.js';
export type { PredictedRow } from './predict-rows.js';
export { trainFiles } from './train-files.js';
export type { TrainFilesOptions, TrainingSummary } from './train-files.js';
