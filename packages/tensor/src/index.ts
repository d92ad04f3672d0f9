export * from './graph.js';
export { checkEngines, chooseEngine, type EngineCheck } from './engine/choose-engine.js';
export { installGpuLibraries } from './engine/install.js';
export { openBackend } from './engine/open-backend.js';
export type { BackendOptions, PredictionOptions } from '@covtinet/core';
export { exportOnnx } from './export-onnx.js';
