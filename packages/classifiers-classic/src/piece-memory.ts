/** About 16 MB a memory, of which only the part in use is touched. */
const CELLS = 2 ** 22;
const SLOTS = 2 ** 19;
/** A longer piece, such as a link, seldom comes again. */
const LONGEST_KEPT = 60;

/**
 * Keeps `size` numbers for each piece of text, and finds them from the piece's place in a longer text. Beside a `Map` it
 * makes no string, and a piece's letters lie next to its numbers, which saves trips to memory.
 */
export class PieceMemory {
  /** A record is its numbers, the piece's length, and its code units. The first is for pieces that are not kept. */
  readonly integers: Int32Array;
  /** The same cells. */
  readonly floats: Float32Array;
  readonly #units: Uint16Array;
  /** Pairs of a hash and a record, at most half full. */
  readonly #slots = new Int32Array(2 * SLOTS);
  #used: number;
  #count = 0;

  /** `fill` writes a piece's numbers at `record`. */
  constructor(
    private readonly size: number,
    private readonly fill: (piece: string, record: number) => void,
  ) {
    this.integers = new Int32Array(CELLS + 2 * size);
    this.floats = new Float32Array(this.integers.buffer);
    this.#units = new Uint16Array(this.integers.buffer);
    this.#used = size;
  }

  /** Where the numbers of `text.slice(start, end)` begin, until the next call. `hash` is any hash of that piece. */
  recordOf(text: string, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const units = this.#units;
    const length = end - start;
    let slot = 2 * ((hash ^ (hash >>> 15)) & (SLOTS - 1));
    for (let record; (record = slots[slot + 1]) > 0; slot = (slot + 2) & (2 * SLOTS - 1)) {
      if (slots[slot] !== hash || this.integers[record + this.size] !== length) continue;
      let at = start;
      for (let unit = 2 * (record + this.size + 1); at < end && units[unit] === text.charCodeAt(at); unit++)
        at++;
      if (at === end) return record;
    }
    return this.#add(text.slice(start, end), hash, slot);
  }

  #add(piece: string, hash: number, slot: number): number {
    const cells = this.size + 1 + Math.ceil(piece.length / 2);
    const isKept = piece.length <= LONGEST_KEPT;
    if (isKept && (this.#used + cells > this.integers.length || 2 * this.#count >= SLOTS)) {
      this.#slots.fill(0);
      this.#used = this.size;
      this.#count = 0;
      return this.recordOf(piece, 0, piece.length, hash);
    }
    const record = isKept ? this.#used : 0;
    this.fill(piece, record);
    if (!isKept) return record;
    this.integers[record + this.size] = piece.length;
    for (let at = 0; at < piece.length; at++)
      this.#units[2 * (record + this.size + 1) + at] = piece.charCodeAt(at);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = record;
    this.#used += cells;
    this.#count++;
    return record;
  }
}
