export { explainFileError } from './file-errors.js';
export { loadKernel, wasmMemory } from './kernel.js';
export type { WasmMemory } from './kernel.js';
export { checkModelOutput, readManifest, readModel, writeModel } from './model-folder.js';
export type { Manifest, StoredModel } from './model-folder.js';
export { checkOutput, writeAtomically } from './output.js';
export type { OutputRules } from './output.js';
export { bytesOf, readSafetensors, writeSafetensors } from './safetensors.js';
