export { explainFileError } from './file-errors.js';
export { checkModelOutput, memberFolders, readManifest, readModel, writeModel } from './model-folder.js';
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
export type { RawTensor, TensorPlace } from './safetensors.js';
export { Checkpoint, removeCheckpoint, withCheckpoint } from './checkpoint.js';
export type { Resumable } from './checkpoint.js';
export { lockPath } from './lock.js';
export { serveRequests } from './serve-requests.js';
export { TextPool } from './text-pool.js';
export type { Computed, PoolData } from './text-pool.js';
export { Thread } from './thread.js';
