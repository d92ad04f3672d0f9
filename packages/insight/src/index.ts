export { explain, piecesOf } from './explain.js';
export type { ExplainOptions, Explanation, LabelExplanation, WeighedWord } from './explain.js';
export { explainRows, strongestWordsIn } from './explain-rows.js';
export type { ExplainedRow, ExplainRowsOptions } from './explain-rows.js';
export type { Predictor } from './log-odds.js';
export { strongestWords } from './strongest-words.js';
export type { LabelWords, StrongestOptions } from './strongest-words.js';
