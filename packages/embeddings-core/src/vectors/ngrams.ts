/** Which character n-grams a fastText model has vectors for, and how many buckets they share. */
export interface NgramSettings {
  minN: number;
  maxN: number;
  buckets: number;
}

/** Thirty times the published models' count. Tables by bucket are made before any row is read. */
export const MAX_BUCKETS = 2 ** 26;

/** fastText's token for the end of a line. It is the one word that has no n-grams. */
const END_OF_LINE = '</s>';

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const encoder = new TextEncoder();

/** fastText's subwords: FNV-1a over the sign-extended UTF-8 bytes of each n-gram of `<word>`. */
export class NgramHasher {
  readonly #settings: NgramSettings;
  #bytes = new Uint8Array(0);
  #signed = new Int8Array(0);
  #ids = new Int32Array(0);

  constructor({ minN, maxN, buckets }: NgramSettings) {
    this.#settings = { minN, maxN, buckets };
  }

  /** The bucket of each n-gram, in fastText's order and with repeats. The next call overwrites the result. */
  bucketsOf(word: string): Int32Array {
    const { minN, maxN, buckets } = this.#settings;
    if (buckets === 0 || word === END_OF_LINE) return this.#ids.subarray(0, 0);
    this.#reserve(word.length + 2);
    const length = encoder.encodeInto(`<${word}>`, this.#bytes).written;
    const bytes = this.#signed;
    const ids = this.#ids;
    let count = 0;
    for (let start = 0; start < length; start++) {
      if ((bytes[start] & 0xc0) === 0x80) continue;
      let hash = FNV_OFFSET;
      for (let end = start, n = 1; end < length && n <= maxN; n++) {
        do hash = Math.imul(hash ^ bytes[end++], FNV_PRIME);
        while (end < length && (bytes[end] & 0xc0) === 0x80);
        const isBracket = n === 1 && (start === 0 || end === length);
        if (n >= minN && !isBracket) ids[count++] = (hash >>> 0) % buckets;
      }
    }
    return ids.subarray(0, count);
  }

  #reserve(units: number): void {
    if (this.#bytes.length >= 3 * units) return;
    const { minN, maxN } = this.#settings;
    this.#bytes = new Uint8Array(6 * units);
    this.#signed = new Int8Array(this.#bytes.buffer);
    this.#ids = new Int32Array(2 * units * Math.max(0, Math.min(maxN - minN + 1, 2 * units)));
  }
}
