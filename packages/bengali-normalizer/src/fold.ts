import { LATEST, type Edition } from './edition.js';
import { judge, Verdict } from './plain-words.js';
import { repair } from './repair.js';

/** Ligatures, Arabic presentation forms, full and half widths, and the bold letters of social media. */
export const STYLED = /[\uFB00-\uFDFF\uFE70-\uFEFC\uFF01-\uFFEE\u{1D400}-\u{1D7FF}]+/gu;
/** Letters only: some emoji, such as Ⓜ, have a lower case too. */
export const CASED = /\p{LC}+/gu;
/** Joiners mean nothing in these scripts. */
export const IDLE_JOINERS = /(?<=[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d])[\u200C\u200D]+/gu;
/** From Devanagari to Kannada they only choose a conjunct's shape, but for Marathi's eyelash ra, which is a letter of its own. */
export const SHAPING_JOINERS =
  /(?<=[\u0900-\u097F\u0A00-\u0CFF])(?<!\u0930\u094D(?=\u200D))[\u200C\u200D]+/gu;
/** The lower case of the Turkish İ is i with a second dot. */
export const DOTTED_I = /i\u0307+/g;
const FOLDABLE = /[^\u0980-\u09FF]/;

/** `foldWord` with no short cut, for any text. */
export function foldText(text: string, edition = LATEST): string {
  const repaired = repair(text);
  if (!FOLDABLE.test(repaired)) return repaired;
  const joined = edition === 1 ? repaired : repaired.replace(SHAPING_JOINERS, '');
  const folded = joined
    .replace(STYLED, (styled) => styled.normalize('NFKC'))
    .replace(IDLE_JOINERS, '')
    .replace(CASED, (letters) => letters.toLowerCase())
    .replace(DOTTED_I, 'i')
    .replaceAll('’', "'");
  return folded === repaired ? folded : foldText(folded, edition);
}

export function foldWordIn(edition: Edition, word: string): string {
  switch (judge(word)) {
    case Verdict.Slow:
      return foldText(word, edition);
    case Verdict.BengaliComposed:
      return word.normalize('NFC');
    case Verdict.OtherCapitals:
      return word.toLowerCase();
    default:
      return word;
  }
}

/** Spells a word as `tokenize` would, without splitting it: for matching the words of outside vectors. */
export function foldWord(word: string): string {
  return foldWordIn(LATEST, word);
}
