export { looksLikeBijoy } from './bijoy.js';
export { foldWord } from './fold.js';
export { repair } from './repair.js';
export { splitSentences } from './sentences.js';
export { bengaliStopWords } from './stop-words.js';
export { normalize, PRESETS, tokenize } from './tokenize.js';
export type { NormalizeOptions, Preset, TokenizeOptions } from './tokenize.js';
