// The patterns and lists of this package, for a program in another language that must read tweets in the same way.
import { emojiNames } from './emoji.js';
import { EMOJI_SCORES, EMOTICONS, LEXICON_FEATURES, SLANG, WORDS } from './lexicon.js';
import { NEGATED, SHORTENED, STOP_WORDS } from './normalize.js';
import {
  CAMEL_CASE,
  EMOJI,
  EMOJI_VARIANT,
  HASHTAG,
  LINK,
  MENTION,
  STRESSED,
  WITH_DIGIT,
  WORD,
} from './patterns.js';

export function tweetRules(): object {
  return {
    patterns: {
      link: LINK,
      mention: MENTION,
      hashtag: HASHTAG,
      word: WORD,
      emoji: EMOJI,
      emojiVariant: EMOJI_VARIANT,
      stressed: STRESSED,
      negated: NEGATED,
      camelCase: CAMEL_CASE,
      withDigit: WITH_DIGIT,
      space: /\s+/g,
    },
    stopWords: [...STOP_WORDS],
    shortened: SHORTENED,
    emojiNames: emojiNames(),
    lexicon: {
      features: LEXICON_FEATURES,
      slang: SLANG,
      words: WORDS,
      emoji: EMOJI_SCORES,
      emoticons: EMOTICONS,
    },
  };
}
