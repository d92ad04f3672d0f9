import { looksLikeBijoy } from '@covtinet/bengali-normalizer';
import { wordsOf } from '@covtinet/datasets/presets';
import type { Preprocessing } from './settings.js';

export const BIJOY_REMARK =
  'look like Bijoy-encoded Bengali, which must be converted to Unicode to be understood.';

/** Tokenises texts, and says which of them lose something on the way. */
export function readWords(
  texts: readonly string[],
  { normalize: preset, stopWords }: Preprocessing,
  maxLength: number,
): { words: string[][]; remarks: Record<string, number[]> } {
  const remarks: Record<string, number[]> = {};
  const words = texts.map((text, index) => {
    const tokens = wordsOf(text, { preset, stopWords, maxWords: maxLength + 1 });
    const remark = (about: string): number => (remarks[about] ??= []).push(index);
    if (tokens.length > maxLength) remark(`were cut after ${maxLength} words.`);
    if (looksLikeBijoy(text)) remark(BIJOY_REMARK);
    else if (tokens.length === 0 && text.trim() !== '') remark(`have no words under the "${preset}" preset.`);
    return tokens.slice(0, maxLength);
  });
  return { words, remarks };
}
