export type { LoadOptions } from '@covtinet/classifiers-core/node';
export { InputError } from '@covtinet/core';
export type {
  AnyExample,
  Classifier,
  Example,
  InputErrorCode,
  MultiLabelExample,
  MultiLabelRule,
  OpenPrediction,
  Prediction,
  PredictOptions,
  ProgressEvent,
  RunControl,
} from '@covtinet/core';
export type { ClassificationScores, LabelScores } from '@covtinet/metrics';
export { combineModels } from './combine-models.js';
export type { CombinedModel, CombineOptions } from './combine-models.js';
export { evaluate, examine } from './evaluate.js';
export type { Answered, EvaluateOptions, Evaluation } from './evaluate.js';
export { exportModel } from './export-model.js';
export type { ExportOptions } from './export-model.js';
export { writeHeldOut } from './held-out-file.js';
export type { HeldOutRow } from './held-out-file.js';
export { load } from './load.js';
export { predictRows, writePredictions } from './predict-rows.js';
export type { PredictedRow, PredictRowsOptions } from './predict-rows.js';
export { MODEL_NAMES, train } from './train.js';
export type { TrainOptions } from './train.js';
export { trainFiles } from './train-files.js';
export type { Testing, TrainFilesOptions, TrainingSummary } from './train-files.js';
