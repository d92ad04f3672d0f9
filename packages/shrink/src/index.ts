export { shrink } from './shrink.js';
export type { ShrinkOptions } from './shrink.js';
export { shrinkFiles } from './shrink-files.js';
export type { ModelFacts, ShrinkFilesOptions, ShrinkSummary } from './shrink-files.js';
