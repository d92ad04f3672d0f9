import { NgramHasher, type NgramSettings } from './ngrams.js';
import type { RowTable } from './row-table.js';

export interface Subwords extends NgramSettings {
  /** The buckets that `rows` holds, ascending; any other counts as zeros. Missing if it holds them all. */
  bucketIds?: Int32Array;
  rows: RowTable;
}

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

export class WordVectors implements WordVectorsParts {
  readonly words: readonly string[];
  readonly dim: number;
  readonly rows: RowTable;
  readonly counts?: ArrayLike<number>;
  readonly subwords?: Subwords;
  readonly fastText?: FastTextState;
  #index?: Map<string, number>;

  constructor({ words, dim, rows, counts, subwords, fastText }: WordVectorsParts) {
    this.words = words;
    this.dim = dim;
    this.rows = rows;
    this.counts = counts;
    this.subwords = subwords;
    this.fastText = fastText;
  }

  indexOf(word: string): number {
    this.#index ??= new Map(this.words.map((known, index) => [known, index]));
    return this.#index.get(word) ?? -1;
  }

  /** A copy of the word's vector. With subwords, an unseen word has one too. */
  get(word: string): Float32Array | undefined {
    const index = this.indexOf(word);
    const { subwords } = this;
    if (!subwords) return index < 0 ? undefined : this.rows.row(index).slice();
    const sum = index < 0 ? new Float32Array(this.dim) : this.rows.row(index).slice();
    const buckets = new NgramHasher(subwords).bucketsOf(word);
    const parts = buckets.length + (index < 0 ? 0 : 1);
    for (const bucket of buckets) {
      const stored = subwords.bucketIds ? subwords.bucketIds.indexOf(bucket) : bucket;
      if (stored >= 0) subwords.rows.row(stored).forEach((value, column) => (sum[column] += value));
    }
    return parts === 0 ? undefined : sum.map((value) => value / parts);
  }
}
