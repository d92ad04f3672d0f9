import { tokenize, type TokenizeOptions } from '@covtinet/bengali-normalizer';
import { normalizeTweet, strictTweetWords, type TweetOptions } from '@covtinet/tweet-normalizer';

export const PRESETS = ['standard', 'bclean', 'tweet', 'tweet-strict', 'none'] as const;
export type Preset = (typeof PRESETS)[number];

export type CleanOptions = Omit<TokenizeOptions, 'preset'> & TweetOptions & { preset?: Preset };

/** The words that a model of word vectors reads. */
export function wordsOf(text: string, options: CleanOptions = {}): string[] {
  const { preset, stopWords, maxWords } = options;
  if (preset !== 'tweet' && preset !== 'tweet-strict') return tokenize(text, { preset, stopWords, maxWords });
  const cleaned = preset === 'tweet' ? normalizeTweet(text, options) : strictTweetWords(text).join(' ');
  return tokenize(cleaned, { stopWords, maxWords });
}

/** The text that a transformer's tokenizer reads. Under `none` it is unchanged. */
export function cleanText(text: string, options: CleanOptions = {}): string {
  const { preset, stopWords } = options;
  if (preset !== 'tweet' && preset !== 'none') return wordsOf(text, options).join(' ');
  const cleaned = preset === 'tweet' ? normalizeTweet(text, options) : text;
  return stopWords ? wordsOf(cleaned, { preset: 'none', stopWords }).join(' ') : cleaned;
}
