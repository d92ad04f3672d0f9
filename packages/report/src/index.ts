export { checkOpinionOutput, writeOpinionReport, writeStudyReport } from './write-report.js';
