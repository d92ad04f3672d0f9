export { analyzeOpinion, opinionOptions } from './analyze-opinion.js';
export type { Opinion, OpinionOptions } from './analyze-opinion.js';
export { readLexicon } from './lexicon.js';
export type { Polarity } from './lexicon.js';
export type { PartMonths } from './part-months.js';
export type { Series } from './series.js';
export type { TextGroup } from './text-group.js';
