/** About 16 MB a memory, of which only the part in use is touched. */
const CELLS = 2 ** 22;
const MOST_PIECES = 2 ** 18;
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
  #slots = new Int32Array(2 ** 12);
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
    const mask = slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (let record; (record = slots[slot + 1]) > 0; slot = (slot + 2) & mask) {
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
    if (isKept && (this.#used + cells > this.integers.length || this.#count === MOST_PIECES)) {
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
    if (4 * ++this.#count > this.#slots.length) this.#grow();
    return record;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(2 * old.length));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ^ (old[from] >>> 15)) & mask;
      while (slots[slot + 1] > 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}
