// MinHash with banding (Broder 1997): two texts agree in each of a signature's places with a chance equal to their
// Jaccard similarity, and only texts that agree in a whole band are compared.
import { extendHash, HashIndex, hashText, Random } from '@covtinet/core';

const PLACES = 128;
const SHINGLE_WORDS = 3;
/** Signatures are kept in blocks, so that none is ever copied. */
const BLOCK = 2 ** 14;

const random = new Random('minhash');
const [SALTS, FACTORS] = [0, 1].map((odd) =>
  Int32Array.from({ length: PLACES }, () => random.uint32() | odd),
);

export interface Match {
  /** Whether it has the very same words. */
  isExact: boolean;
  /** Its number among the texts that were kept. */
  original: number;
}

/** Remembers texts in a few hundred bytes each, and finds those that are like an earlier one. */
export class DuplicateFinder {
  /** The texts that matched nothing. */
  kept = 0;
  readonly #bandLength: number;
  readonly #bands: { keys: HashIndex; owners: number[] }[];
  /** Of each kept text, a byte for each place. */
  readonly #blocks: Uint8Array[] = [];
  readonly #signature = new Int32Array(PLACES);
  readonly #bytes = new Uint8Array(PLACES);

  /** `threshold` is the least Jaccard similarity, of runs of three words, at which texts are duplicates. */
  constructor(private readonly threshold: number) {
    // The longest bands that still bring together nine in ten of the pairs at the threshold.
    const length = [16, 8, 4, 2].find((rows) => (1 - threshold ** rows) ** (PLACES / rows) < 0.1) ?? 1;
    this.#bandLength = length;
    // One more band holds the hash of all the words, so that an exact copy is always found.
    this.#bands = Array.from({ length: 1 + PLACES / length }, () => ({ keys: new HashIndex(), owners: [] }));
  }

  /** Gives the earlier text that this one repeats. If there is none, it is remembered. */
  match(words: readonly string[]): Match | undefined {
    const hashes = words.map(hashText);
    const whole = hashes.reduce(extendHash, 0);
    this.#sign(hashes);
    const length = this.#bandLength;
    const keys = this.#bands.map((_, band) =>
      band === 0 ? whole : this.#signature.subarray((band - 1) * length, band * length).reduce(extendHash, 0),
    );
    for (const [band, { keys: known, owners }] of this.#bands.entries()) {
      const original = owners[known.find(keys[band])];
      if (original === undefined || this.#similarity(original) < this.threshold) continue;
      const isExact = band === 0;
      if (isExact || this.threshold < 1) return { original, isExact };
    }
    if (this.kept % BLOCK === 0) this.#blocks.push(new Uint8Array(BLOCK * PLACES));
    this.#blocks.at(-1)!.set(this.#bytes, (this.kept % BLOCK) * PLACES);
    this.#bands.forEach(({ keys: known, owners }, band) => (owners[known.add(keys[band])] ??= this.kept));
    this.kept++;
    return undefined;
  }

  #sign(hashes: number[]): void {
    const size = Math.min(SHINGLE_WORDS, hashes.length);
    const shingles = new Int32Array(hashes.length - size + 1);
    for (let first = 0; first < shingles.length; first++)
      for (let at = first; at < first + size; at++) shingles[first] = extendHash(shingles[first], hashes[at]);
    for (let place = 0; place < PLACES; place++) {
      const [salt, factor] = [SALTS[place], FACTORS[place]];
      let least = 0x7fffffff;
      for (let at = 0; at < shingles.length; at++)
        least = Math.min(least, Math.imul(shingles[at] ^ salt, factor));
      this.#signature[place] = least;
      this.#bytes[place] = least ^ (least >> 8) ^ (least >> 16);
    }
  }

  #similarity(original: number): number {
    const [bytes, start] = [this.#blocks[Math.floor(original / BLOCK)], (original % BLOCK) * PLACES];
    let same = 0;
    for (let place = 0; place < PLACES; place++) if (bytes[start + place] === this.#bytes[place]) same++;
    return same / PLACES;
  }
}
