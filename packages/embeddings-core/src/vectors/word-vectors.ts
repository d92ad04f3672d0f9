import { InputError } from '@covtinet/core';
import { RowCollector, type RowTable } from './row-table.js';
import { fromShared, toShared, type SharedVectors } from './share-vectors.js';
import { respell, toNfc, usesComposedNukta } from './spelling.js';
import { Composer, type Subwords } from './subwords.js';
import { buildSlots, findWord } from './word-index.js';

/** What a fastText `.bin` records beside the vectors, so that other tools can train it further. */
export interface FastTextState {
  /** One output row a word. Written as zeros if missing. */
  output?: RowTable;
  model?: 'cbow' | 'skipgram';
  window?: number;
  epochs?: number;
  minCount?: number;
  negative?: number;
  sample?: number;
  /** Words in the corpus. */
  tokens?: number;
}

export interface WordVectorsParts {
  /** Most frequent first. */
  words: readonly string[];
  dim: number;
  /** One row a word. With `subwords`, it is the word's own row, before its n-grams are averaged in. */
  rows: RowTable;
  counts?: ArrayLike<number>;
  subwords?: Subwords;
  fastText?: FastTextState;
}

/** Words and their vectors, as trained or read from a file. */
export class WordVectors implements WordVectorsParts {
  readonly words: readonly string[];
  readonly dim: number;
  readonly rows: RowTable;
  readonly counts?: ArrayLike<number>;
  readonly subwords?: Subwords;
  readonly fastText?: FastTextState;
  // Built on first use, since a trainer that only writes its vectors needs none of them.
  #slots?: Int32Array;
  #notInNfc?: Map<string, number>;
  #composedNukta?: boolean;
  #composer?: Composer;
  #wordRows?: RowTable;

  constructor({ words, dim, rows, counts, subwords, fastText }: WordVectorsParts) {
    const buckets = subwords?.bucketIds?.length ?? subwords?.buckets;
    const fits = (table: RowTable, count?: number): boolean => table.dim === dim && table.count === count;
    if (!fits(rows, words.length) || (subwords && !fits(subwords.rows, buckets))) {
      throw new InputError('bad-data', `Each word and stored bucket needs one row of ${dim} numbers.`);
    }
    this.words = words;
    this.dim = dim;
    this.rows = rows;
    this.counts = counts;
    this.subwords = subwords;
    this.fastText = fastText;
  }

  /** The word's position, or -1. A spelling that is the same under NFC matches too; letter case must agree. */
  indexOf(word: string): number {
    this.#slots ??= buildSlots(this.words);
    const exact = findWord(this.#slots, this.words, word);
    if (exact >= 0) return exact;
    const canonical = toNfc(word);
    const index = findWord(this.#slots, this.words, canonical);
    return index >= 0 ? index : (this.#otherSpellings().get(canonical) ?? -1);
  }

  /** A copy of the word's vector. With subwords, an unseen word has one too, unless none of its n-grams does. */
  get(word: string): Float32Array | undefined {
    const index = this.indexOf(word);
    if (index >= 0) return this.viewAt(index).slice();
    if (!this.subwords) return undefined;
    this.#composedNukta ??= this.subwords.composedNukta ?? usesComposedNukta(this.words);
    this.#composer ??= new Composer(this.subwords, this.dim);
    const vector = this.#composer.compose(respell(word, this.#composedNukta));
    return vector.some((value) => value !== 0) ? vector.slice() : undefined;
  }

  /** The vector of `words[index]`, to be read before the next call on this object. */
  viewAt(index: number): Float32Array {
    if (!this.subwords) return this.rows.row(index);
    if (this.#wordRows) return this.#wordRows.row(index);
    this.#composer ??= new Composer(this.subwords, this.dim);
    return this.#composer.compose(this.words[index], this.rows.row(index));
  }

  /** Every word's vector. With subwords, they are composed on the first call and then kept. */
  wordRows(): RowTable {
    if (!this.subwords) return this.rows;
    if (this.#wordRows) return this.#wordRows;
    const composed = new RowCollector(this.dim, this.words.length);
    this.words.forEach((_, index) => composed.add(this.viewAt(index)));
    return (this.#wordRows = composed.finish());
  }

  /** A copy that can be sent to a worker thread, where `vectorSource` opens it. */
  toShared(): Promise<SharedVectors> {
    return toShared(this);
  }

  #otherSpellings(): Map<string, number> {
    if (this.#notInNfc) return this.#notInNfc;
    this.#notInNfc = new Map();
    for (let index = this.words.length - 1; index >= 0; index--) {
      const canonical = toNfc(this.words[index]);
      if (canonical !== this.words[index]) this.#notInNfc.set(canonical, index);
    }
    return this.#notInNfc;
  }
}

/** A path, or vectors in memory, from an option that may have come from another thread. */
export function vectorSource(option: string | object): string | WordVectors {
  if (typeof option === 'string' || option instanceof WordVectors) return option;
  return new WordVectors(fromShared(option as SharedVectors));
}
