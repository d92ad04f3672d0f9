export { scoreClassification } from './classification.js';
export type { ClassificationScores, LabelScores } from './classification.js';
export { scoreMultiLabel } from './multi-label.js';
export { tuneThresholds } from './thresholds.js';
export { scoreAgreement } from './agreement.js';
export type { Agreement } from './agreement.js';
export { calibrationCurve, precisionRecallCurve, rocCurve } from './curves.js';
export { bootstrapInterval, mcnemar } from './uncertainty.js';
