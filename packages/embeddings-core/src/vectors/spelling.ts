// Bengali ড় ঢ় য় are written as one code point or as a letter and a nukta. NFC makes two; many corpora have one.

const COMPOSED: Record<string, string> = { '\u09a1': '\u09dc', '\u09a2': '\u09dd', '\u09af': '\u09df' };
const ONE_POINT = /[\u09dc\u09dd\u09df]/;
const TWO_POINTS = /[\u09a1\u09a2\u09af]\u09bc/g;
const BENGALI_RUN = /[\u0980-\u09ff]+/g;

export const toNfc = (word: string): string => word.normalize('NFC');

/** Whether most of a vocabulary's words with these letters write them as one code point. */
export function usesComposedNukta(words: readonly string[]): boolean {
  let lead = 0;
  for (const word of words) lead += Number(ONE_POINT.test(word)) - Number(word.includes('\u09bc'));
  return lead > 0;
}

/** Spells a word's Bengali as a model's corpus did, since n-grams are hashed from bytes. */
export function respell(word: string, composedNukta: boolean): string {
  const canonical = word.replace(BENGALI_RUN, toNfc);
  return composedNukta ? canonical.replace(TWO_POINTS, (letters) => COMPOSED[letters[0]]) : canonical;
}
