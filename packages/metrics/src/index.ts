export { scoreClassification } from './classification.js';
export type { ClassificationScores, LabelScores } from './classification.js';
export { scoreMultiLabel } from './multi-label.js';
export { tuneThresholds } from './thresholds.js';
