// What a kind needs to make the n-gram features of new texts. It uses no file, thread or Node module.
export { openFeatures } from './features/open-features.js';
export { featureSettings, storedFeatures } from './settings.js';
export type { SparseRows } from './sparse-rows.js';
