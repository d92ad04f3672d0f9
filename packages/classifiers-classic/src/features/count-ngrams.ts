import { extendHash, hashText, rememberWords, type HashIndex } from '@covtinet/core';
import type { FeatureSettings } from '../settings.js';
import { RowWriter, type SparseRows } from '../sparse-rows.js';

const START = hashText('');
/** A longer token, such as a link, gives character n-grams only this far. */
const MAX_WORD_LENGTH = 100;
const MAX_KNOWN_WORDS = 2 ** 17;

/** Calls `see` with the column of each n-gram of a text's words. */
type Walk = (words: string[], see: (column: number) => void) => void;
type ColumnOf = (hash: number) => number;

function wordNgrams({ wordNgrams: longest }: FeatureSettings, columnOf: ColumnOf): Walk {
  const hashes: number[] = [];
  return (words, see) => {
    for (let end = 0; end < words.length; end++) {
      hashes[end] = hashText(words[end]);
      for (let first = end, hash = 0; first >= 0 && end - first < longest; first--)
        see(columnOf((hash = extendHash(hash, hashes[first]))));
    }
  };
}

/** The column of each of a word's character n-grams. */
export function charColumns(
  word: string,
  [shortest, longest]: FeatureSettings['charNgrams'],
  columnOf: ColumnOf,
): number[] {
  const padded = ` ${word.slice(0, MAX_WORD_LENGTH)} `;
  const columns: number[] = [];
  for (let first = 0; first < padded.length; first += padded.codePointAt(first)! > 0xffff ? 2 : 1) {
    for (let at = first, size = 1, hash = START; at < padded.length && size <= longest; size++) {
      const point = padded.codePointAt(at)!;
      at += point > 0xffff ? 2 : 1;
      hash = extendHash(hash, point);
      if (size >= shortest) columns.push(columnOf(hash));
    }
  }
  return columns;
}

function charNgrams(settings: FeatureSettings, columnOf: ColumnOf): Walk {
  const columnsOf = rememberWords(
    (word) => charColumns(word, settings.charNgrams, columnOf),
    MAX_KNOWN_WORDS,
  );
  return (words, see) => {
    for (const word of words) {
      const columns = columnsOf(word);
      for (let at = 0; at < columns.length; at++) see(columns[at]);
    }
  };
}

const NGRAM_KINDS = { words: wordNgrams, chars: charNgrams };
export type NgramKind = keyof typeof NGRAM_KINDS;

/** A finished index keeps its walk, and so the words that it knows, from one call to the next. */
const finders = new WeakMap<HashIndex, Walk>();

/** How often each text has each n-gram of `index`. With `grow`, new ones are added to it. */
export function countNgrams(
  texts: readonly string[][],
  kind: NgramKind,
  settings: FeatureSettings,
  index: HashIndex,
  { grow = false, signal }: { grow?: boolean; signal?: AbortSignal } = {},
): SparseRows {
  if (!grow && !finders.has(index))
    finders.set(
      index,
      NGRAM_KINDS[kind](settings, (hash) => index.find(hash)),
    );
  const walk = grow ? NGRAM_KINDS[kind](settings, (hash) => index.add(hash)) : finders.get(index)!;
  const rows = new RowWriter();
  // For each column, one past its latest entry.
  let latest = new Int32Array(Math.max(1024, index.size));
  let rowStart = 0;
  const see = (column: number): void => {
    if (column < 0) return;
    if (column >= latest.length) {
      const longer = new Int32Array(2 * index.size);
      longer.set(latest);
      latest = longer;
    }
    if (latest[column] > rowStart) return void rows.values[latest[column] - 1]++;
    rows.push(column, 1);
    latest[column] = rows.size;
  };
  for (const [row, words] of texts.entries()) {
    if (row % 256 === 0) signal?.throwIfAborted();
    walk(words, see);
    rows.endRow();
    rowStart = rows.size;
  }
  return rows.finish(index.size);
}
