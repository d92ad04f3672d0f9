export { END_OF_LINE, NgramHasher } from './vectors/ngrams.js';
export type { NgramSettings } from './vectors/ngrams.js';
export { rowTable } from './vectors/row-table.js';
export type { RowTable } from './vectors/row-table.js';
export { WordVectors } from './vectors/word-vectors.js';
export type { FastTextState, Subwords, WordVectorsParts } from './vectors/word-vectors.js';
