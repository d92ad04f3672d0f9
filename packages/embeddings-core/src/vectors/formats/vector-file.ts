import type { NgramSettings } from '../ngrams.js';
import type { FastTextState } from '../word-vectors.js';

export type VectorFormat = 'word2vec-text' | 'word2vec-binary' | 'glove' | 'fasttext';

/** Receives rows in order. Rows that it does not want are not parsed. */
export interface RowVisitor<Key> {
  wants(key: Key): boolean;
  /** `row` is overwritten after the call. */
  take(key: Key, row: Float32Array): void;
}

/** Vectors that come word by word. They can be scanned once. */
export interface WordList {
  kind: 'list';
  dim: number;
  /** About how many words there are, if the file's size bears it out. */
  count?: number;
  /** GloVe text, which any table of numbers resembles. */
  headerless?: boolean;
  scan(visitor: RowVisitor<string>, limit?: number): Promise<void>;
}

/** A fastText model whose words are known and whose rows are still to be scanned, once. */
export interface SubwordModel {
  kind: 'model';
  dim: number;
  words: readonly string[];
  counts?: ArrayLike<number>;
  ngrams?: NgramSettings;
  state?: FastTextState;
  /** Input rows are keyed by word position, then by `words.length + bucket`. */
  scan(input: RowVisitor<number>, output?: RowVisitor<number>): Promise<void>;
}

export type VectorFile = WordList | SubwordModel;
