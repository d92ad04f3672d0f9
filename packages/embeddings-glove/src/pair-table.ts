import { RECORD_BYTES } from './glove-job.js';

/** The share of its slots that a table may fill. Linear probing slows sharply past this. */
export const MAX_LOAD = 0.6;

/** Records, seen as each of the types in them. */
export class Records {
  readonly words: Int32Array;
  readonly counts: Float64Array;
  readonly floats: Float32Array;

  constructor(readonly capacity: number) {
    const buffer = new ArrayBuffer(capacity * RECORD_BYTES);
    this.words = new Int32Array(buffer);
    this.counts = new Float64Array(buffer);
    this.floats = new Float32Array(buffer);
  }

  bytes(from: number, to: number): Int32Array {
    return this.words.subarray(4 * from, 4 * to);
  }
}

export function hashPair(a: number, b: number, salt: number): number {
  const mixed = Math.imul(a ^ salt, 0x9e3779b1) + Math.imul(b, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0;
}

/** Sums counts by pair of words, in open addressing. A slot whose count is 0 is empty. */
export class PairTable extends Records {
  size = 0;
  readonly #shift: number;
  readonly #salt: number;

  constructor(slots: number, salt: number) {
    super(slots);
    this.#shift = Math.clz32(slots) + 1;
    this.#salt = salt;
  }

  add(a: number, b: number, count: number): void {
    const { words, counts } = this;
    let slot = hashPair(a, b, this.#salt) >>> this.#shift;
    while (words[4 * slot] !== a || words[4 * slot + 1] !== b) {
      if (counts[2 * slot + 1] === 0) break;
      slot = (slot + 1) & (this.capacity - 1);
    }
    const before = counts[2 * slot + 1];
    if (before === 0 && ++this.size === this.capacity) throw new Error('The table of word pairs is full.');
    words[4 * slot] = a;
    words[4 * slot + 1] = b;
    counts[2 * slot + 1] = before + count;
  }

  /** Moves the pairs to the first slots, in the order of their hashes, and returns how many there are. */
  pack(): number {
    const { words, counts } = this;
    let size = 0;
    for (let slot = 0; slot < this.capacity; slot++) {
      const count = counts[2 * slot + 1];
      words[4 * size] = words[4 * slot];
      words[4 * size + 1] = words[4 * slot + 1];
      counts[2 * size + 1] = count;
      size += Number(count !== 0);
    }
    return size;
  }

  clear(): void {
    this.words.fill(0);
    this.size = 0;
  }
}
