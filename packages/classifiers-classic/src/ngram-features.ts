// The n-gram features and the SVM, for kinds that build on them.
export { fitFeatures } from './features/fit-features.js';
export { linearScorer, type LinearScorer } from './linear-scorer.js';
export { linearTable } from './linear-table.js';
