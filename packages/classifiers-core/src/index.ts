export type { CrossPrediction } from './cross-predict.js';
export { keywordsOf, trainedTexts } from './digest.js';
export { findWords } from './find-words.js';
export type { Span, Word } from './find-words.js';
export { scoreOn, thresholdsFor } from './fit-decision.js';
export { fitModel, settle } from './fit-model.js';
export { defineKind } from './kind.js';
export type {
  AnyKind,
  AnySettings,
  Engine,
  Exported,
  ExportRequest,
  FitContext,
  Fitted,
  ModelKind,
  Scored,
  Scorer,
  SettingsOf,
  TrainOptionsOf,
} from './kind.js';
export { findKind, kindsTaking, requireKind, settingsFor, takenBy } from './kind-table.js';
export { answersOf, openModel, rowsOf } from './open-model.js';
export type { Answers } from './open-model.js';
export {
  corpusOption,
  metricOf,
  METRIC_NAMES,
  METRICS,
  sharedOptions,
  timeBudgetOption,
  vectorsOption,
} from './options.js';
export type { Metric, SharedSettings, VectorsInMemory } from './options.js';
export { prepareTask } from './prepare-task.js';
export { labelWeights, NO_ROWS, pickRows, priorOf, rejoined, targetOf } from './task.js';
export type { Rows, Task } from './task.js';
export { scoreWith, storedOf, tryKind, usualFolds } from './try-kind.js';
export type { HeldOut, Trial } from './try-kind.js';
