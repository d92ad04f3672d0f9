import { LATEST, type Edition } from './edition.js';
import { foldText } from './fold.js';
import { BENGALI, JOINERS, ZWJ } from './letters.js';

const raw = String.raw;

const UNSPACED_SCRIPTS = raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED = raw`(?:(?=[\p{L}\p{Nl}])[${UNSPACED_SCRIPTS}]\p{M}*)+`;

const KEYCAP = raw`[#*\d]\uFE0F?\u20E3`;
const PICTURE = raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}][\p{Emoji_Modifier}\uFE0E\uFE0F\u{E0020}-\u{E007F}]*`;
const EMOJI = raw`\p{Regional_Indicator}{2}|${KEYCAP}|${PICTURE}(?:${ZWJ}${PICTURE})*`;

const LETTER = raw`(?![${BENGALI}${UNSPACED_SCRIPTS}\p{Extended_Pictographic}])[\p{L}\p{Nl}]`;
const DIGIT = raw`(?!${KEYCAP})[\p{Nd}\p{No}]`;
// Persian puts a joiner between letters, Sinhala before a mark, Malayalam after a word's last mark.
const LETTERS = raw`${LETTER}(?:[${JOINERS}]?\p{M}[${JOINERS}]?)*(?:['${JOINERS}](?=${LETTER}))?`;
const DIGITS = raw`${DIGIT}(?:[.,:](?=${DIGIT}))?`;
const BENGALI_WORD = raw`[${BENGALI}][${BENGALI}${ZWJ}]*`;
const SYLLABLE = raw`(?:[${BENGALI}]|${LETTER})\p{M}*`;
/** `f**` and `sh***`. Stars after a longer word, or on both sides of one, are emphasis or a footnote. */
const MASKED_END = raw`(?<!\*)${SYLLABLE}(?:${SYLLABLE}\*)?\*{2,}(?![*\p{L}\p{M}])`;
const WORDS: Record<Edition, string> = {
  1: raw`${BENGALI_WORD}|(?:${LETTERS}|${DIGITS})+`,
  2: raw`${MASKED_END}|${BENGALI_WORD}(?:\*+${BENGALI_WORD})*|(?:${LETTERS}(?:\*+(?=${LETTER}))?|${DIGITS})+`,
};

/** Symbols, and the punctuation that says something of a text's tone or of a number. */
const SYMBOL = raw`(?!\uFFFD|\uFFFC)[\p{Sc}\p{So}%?!؟]`;

/** Its first group is a run of a script without spaces, and its second a symbol that may repeat. */
export const tokenPattern = (edition: Edition): RegExp =>
  new RegExp(raw`${EMOJI}|${WORDS[edition]}|(${UNSPACED})|(${SYMBOL})\2*`, 'gu');

const tokens: Partial<Record<Edition, RegExp>> = {};
let segmenter: Intl.Segmenter | undefined;

/** Splits by ICU's dictionaries. A piece is split again, since alone it may be read another way. */
function splitUnspaced(run: string): string[] {
  if (run.length === 1) return [run];
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const pieces: string[] = [];
  for (const { segment } of segmenter.segment(run)) {
    if (pieces.length > 0 && /^\p{M}/u.test(segment)) pieces[pieces.length - 1] += segment;
    else pieces.push(segment);
  }
  return pieces.length === 1 ? pieces : pieces.flatMap(splitUnspaced);
}

/** The definition of the `standard` preset's tokens. `tokenize` gives the same, faster. */
export function findWords(text: string, edition = LATEST): string[] {
  const token = (tokens[edition] ??= tokenPattern(edition));
  const folded = foldText(text, edition);
  const words: string[] = [];
  for (let match; (match = token.exec(folded));) {
    const [whole, unspaced, symbol] = match;
    if (unspaced) words.push(...splitUnspaced(unspaced));
    else words.push(symbol ?? whole);
  }
  return words;
}
