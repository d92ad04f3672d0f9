export { explainFileError } from './file-errors.js';
export { checkModelOutput, readManifest, readModel, writeModel } from './model-folder.js';
export type { Manifest, StoredModel } from './model-folder.js';
export { checkOutput, writeAtomically } from './output.js';
export type { OutputRules } from './output.js';
export { bytesOf, readSafetensors, writeSafetensors } from './safetensors.js';
export { PredictorPool } from './predictor-pool.js';
export { servePredictions } from './serve-predictions.js';
