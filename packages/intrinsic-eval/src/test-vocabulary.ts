import type { WordVectors } from '@covtinet/embeddings-core';

/** The most frequent words, found by their folded form. Of words that fold alike, the first stands for all. */
export class TestVocabulary {
  /** For each word, the position of the word that stands for it. */
  readonly representatives: Int32Array;
  readonly #positions = new Map<string, number>();

  constructor(
    readonly vectors: WordVectors,
    limit: number,
    readonly fold: (word: string) => string,
  ) {
    this.representatives = Int32Array.from(vectors.words.slice(0, limit), (word, index) => {
      const key = fold(word);
      const first = this.#positions.get(key);
      if (first === undefined) this.#positions.set(key, index);
      return first ?? index;
    });
  }

  /** -1 for an unknown word. */
  indexOf(word: string): number {
    return this.#positions.get(this.fold(word)) ?? -1;
  }
}
