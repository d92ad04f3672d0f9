export { Checkpoint } from '@covtinet/core/node';
export { exportedFeatures } from './exported-features.js';
export { fitClassifier } from './fit-classifier.js';
export { fit } from './fit.js';
export type { Dataset, EpochRecord, FitJob, FitResult } from './fit.js';
export { fitOptions } from './fit-options.js';
export * from './scoring.js';
