import { FIXED_BYTES, wordBytes } from './packer.js';

/** Decides which words get a row: those to keep, and the first others that fit. Each gets one at most. */
export class WordBudget {
  readonly #admitted = new Set<string>();
  /** Bytes not yet promised. */
  free: number;

  constructor(
    readonly keep: ReadonlySet<string>,
    maxBytes: number,
    readonly dim: number,
  ) {
    let free = maxBytes - FIXED_BYTES;
    for (const word of keep) free -= wordBytes(word, dim);
    this.free = Math.max(0, free);
  }

  /** The most rows that can be needed. */
  get capacity(): number {
    return this.keep.size + Math.floor(this.free / wordBytes('', this.dim));
  }

  has(word: string): boolean {
    return this.#admitted.has(word);
  }

  admit(word: string): boolean {
    const cost = this.keep.has(word) ? 0 : wordBytes(word, this.dim);
    if (cost > this.free || this.#admitted.has(word)) return false;
    this.free -= cost;
    this.#admitted.add(word);
    return true;
  }
}
