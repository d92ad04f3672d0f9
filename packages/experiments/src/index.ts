export { assessModel } from './assess-model.js';
export type { Assessment } from './assess-model.js';
export type { ErrorCase, Failure, ModelResult, RunResult, SavedModel, StudyResults } from './results.js';
export { planStudy, runStudy } from './run-study.js';
export type { RunOptions, StudyOutline } from './run-study.js';
export { serveSteps } from './running/redis.js';
export { studyJsonSchema } from './study/json-schema.js';
