export { explainFileError } from './file-errors.js';
export { checkModelOutput, memberFolders, readManifest, readModel, writeModel } from './model-folder.js';
export type { Manifest, StoredModel } from './model-folder.js';
export { checkOutput, writeAtomically } from './output.js';
export type { OutputRules } from './output.js';
export {
  bytesOf,
  damaged,
  ELEMENT_BYTES,
  readLayout,
  readRange,
  readSafetensors,
  writeSafetensors,
} from './safetensors.js';
export { checkExportOutput, writeExport } from './export-folder.js';
export type { ExportFiles } from './export-folder.js';
export { proven, storedClassifier, threadsOption } from './stored-classifier.js';
export type { Served } from './stored-classifier.js';
export { servePredictions } from './serve-predictions.js';
export type { Scorer } from './serve-predictions.js';
export type { RawTensor, TensorPlace } from './safetensors.js';
