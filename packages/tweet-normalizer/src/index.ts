export { normalizeTweet, strictTweetWords } from './normalize.js';
export type { TweetOptions } from './normalize.js';
export { countLexicon, LEXICON_FEATURES, wordPolarity } from './lexicon.js';
export type { LexiconCounts } from './lexicon.js';
