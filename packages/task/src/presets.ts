import { looksLikeBijoy, tokenize, type TokenizeOptions } from '@covtinet/bengali-normalizer';
import { InputError, note, type RunControl } from '@covtinet/core';
import { normalizeTweet, strictTweetWords, type TweetOptions } from '@covtinet/tweet-normalizer';
import type { Preset } from './word-options.js';

export type CleanOptions = Omit<TokenizeOptions, 'preset'> & TweetOptions & { preset?: Preset };

const isTweet = (preset?: Preset): preset is 'tweet' | 'tweet-v1' =>
  preset === 'tweet' || preset === 'tweet-v1';

/** The words that a model of word vectors reads. */
export function wordsOf(text: string, options: CleanOptions = {}): string[] {
  const { preset, stopWords, maxWords } = options;
  if (!isTweet(preset) && preset !== 'tweet-strict') return tokenize(text, { preset, stopWords, maxWords });
  const cleaned = isTweet(preset) ? normalizeTweet(text, options) : strictTweetWords(text).join(' ');
  return tokenize(cleaned, { preset: preset === 'tweet' ? 'standard' : 'standard-v1', stopWords, maxWords });
}

/** The text that a transformer's tokenizer reads. Under `none` it is unchanged. */
export function cleanText(text: string, options: CleanOptions = {}): string {
  const { preset, stopWords } = options;
  if (!isTweet(preset) && preset !== 'none') return wordsOf(text, options).join(' ');
  const cleaned = isTweet(preset) ? normalizeTweet(text, options) : text;
  return stopWords ? wordsOf(cleaned, { preset: 'none', stopWords }).join(' ') : cleaned;
}

const BIJOY_REMARK = 'look like Bijoy-encoded Bengali, which must be converted to Unicode to be understood.';

export interface WordReading extends Pick<CleanOptions, 'stopWords'> {
  normalize: Preset;
  /** Texts are cut after this many words. */
  maxLength?: number;
}

/** Tokenises texts, and says which of them lose something on the way. */
export function readWords(
  texts: readonly string[],
  { normalize: preset, stopWords, maxLength = Infinity }: WordReading,
  signal?: AbortSignal,
): { words: string[][]; remarks: Record<string, number[]> } {
  const remarks: Record<string, number[]> = {};
  const words = texts.map((text, index) => {
    if (index % 256 === 0) signal?.throwIfAborted();
    const tokens = wordsOf(text, { preset, stopWords, maxWords: maxLength + 1 });
    const remark = (about: string): number => (remarks[about] ??= []).push(index);
    if (tokens.length > maxLength) remark(`were cut after ${maxLength} words.`);
    if (looksLikeBijoy(text)) remark(BIJOY_REMARK);
    else if (tokens.length === 0 && text.trim() !== '') remark(`have no words under the "${preset}" preset.`);
    return tokens.length > maxLength ? tokens.slice(0, maxLength) : tokens;
  });
  return { words, remarks };
}

/** The words of texts that a model is to learn from, which `role` names in notes. It is an error if most have none. */
export function readTrainingWords(
  texts: readonly string[],
  role: string,
  reading: WordReading,
  control: RunControl,
): string[][] {
  const { words, remarks } = readWords(texts, reading, control.signal);
  for (const [remark, { length }] of Object.entries(remarks))
    note(control, `${length} of ${texts.length} ${role} texts ${remark}`);
  if (2 * words.filter((text) => text.length === 0).length <= texts.length) return words;
  throw new InputError(
    'bad-data',
    `Most ${role} texts have no words under the "${reading.normalize}" preset.`,
    {
      remedy: remarks[BIJOY_REMARK]
        ? 'Convert them from Bijoy to Unicode.'
        : 'Check the text column and `normalize`.',
    },
  );
}
