export { describeOutcome } from './describe-outcome.js';
export type { ModelFacts } from './model-report.js';
export { describeWinner } from './sections/leaderboard.js';
export {
  checkModelReport,
  checkOpinionOutput,
  writeModelReport,
  writeOpinionReport,
  writeStudyReport,
} from './write-report.js';
export { pValueText } from './wording.js';
