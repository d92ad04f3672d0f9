import { looksLikeBijoy, tokenize, type TokenizeOptions } from '@covtinet/bengali-normalizer';
import { normalizeTweet, strictTweetWords, type TweetOptions } from '@covtinet/tweet-normalizer';
import { z } from 'zod';

export const PRESETS = ['standard', 'bclean', 'tweet', 'tweet-strict', 'none'] as const;
export type Preset = (typeof PRESETS)[number];

/** How a text becomes words. */
export const wordOptions = z.object({
  normalize: z.enum(PRESETS).default('standard'),
  /** Drop Bengali stop words (negations stay), or the words of a list. */
  stopWords: z.union([z.boolean(), z.array(z.string())]).default(false),
});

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

export const BIJOY_REMARK =
  'look like Bijoy-encoded Bengali, which must be converted to Unicode to be understood.';

export interface WordReading extends Pick<CleanOptions, 'stopWords'> {
  normalize: Preset;
  /** Texts are cut after this many words. */
  maxLength?: number;
}

/** Tokenises texts, and says which of them lose something on the way. */
export function readWords(
  texts: readonly string[],
  { normalize: preset, stopWords, maxLength = Infinity }: WordReading,
): { words: string[][]; remarks: Record<string, number[]> } {
  const remarks: Record<string, number[]> = {};
  const words = texts.map((text, index) => {
    const tokens = wordsOf(text, { preset, stopWords, maxWords: maxLength + 1 });
    const remark = (about: string): number => (remarks[about] ??= []).push(index);
    if (tokens.length > maxLength) remark(`were cut after ${maxLength} words.`);
    if (looksLikeBijoy(text)) remark(BIJOY_REMARK);
    else if (tokens.length === 0 && text.trim() !== '') remark(`have no words under the "${preset}" preset.`);
    return tokens.length > maxLength ? tokens.slice(0, maxLength) : tokens;
  });
  return { words, remarks };
}
