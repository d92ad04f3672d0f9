export { scoreClassification } from './classification.js';
export type { ClassificationScores, LabelScores } from './classification.js';
