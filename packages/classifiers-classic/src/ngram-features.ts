// The n-gram features and the linear models' parts, for code that builds on them.
export { fitFeatures } from './features/fit-features.js';
export { columnMoments, compactPlanes } from './learners/compact-planes.js';
export { planeLabels, squaredLengths } from './learners/linear.js';
export { Planes } from './learners/planes.js';
export { linearScorer, type LinearScorer } from './linear-scorer.js';
export { linearTable } from './linear-table.js';
export { RowWriter, type SparseRows } from './sparse-rows.js';
