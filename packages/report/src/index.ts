export { describeOutcome } from './describe-outcome.js';
export { checkOpinionOutput, writeOpinionReport, writeStudyReport } from './write-report.js';
