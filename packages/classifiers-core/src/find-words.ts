/** Where a piece of a text starts and ends, as `slice` takes them. */
export type Span = [start: number, end: number];

/** A word as it is first spelt in a text, and every place where it stands. */
export interface Word {
  word: string;
  spans: Span[];
}

const LETTER = String.raw`[\p{L}\p{M}\p{N}\p{Join_Control}_]`;
const EMOJI = String.raw`\p{RI}{2}|\p{ExtPict}(?:[\p{EMod}\ufe0f]|\u200d\p{ExtPict})*`;
const SIGN = String.raw`[[\p{P}\p{S}]--[\p{ExtPict}\p{RI}#@_]]`;
/** A link, an emoji, a word such as `don't`, `COVID-19` or `#tag`, or signs that say something, such as `?` and `:)`. */
const PIECE = new RegExp(
  String.raw`https?://\S+|${EMOJI}|[#@]?${LETTER}+(?:(?:['’\-]|\*+|(?<=\p{N})[.,:](?=\p{N}))${LETTER}+)*|${SIGN}{2,}|[?!%\p{S}]`,
  'gv',
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** A text's distinct words as a reader sees them, whatever a model makes of them. Case and Unicode form are ignored. */
export function findWords(text: string): Map<string, Word> {
  const words = new Map<string, Word>();
  const add = (word: string, start: number): void => {
    const key = word.toLowerCase().normalize('NFC');
    if (!words.has(key)) words.set(key, { word, spans: [] });
    words.get(key)!.spans.push([start, start + word.length]);
  };
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (!UNSPACED.test(piece)) add(piece, index);
    else {
      segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
      for (const part of segmenter.segment(piece)) add(part.segment, index + part.index);
    }
  }
  return words;
}
