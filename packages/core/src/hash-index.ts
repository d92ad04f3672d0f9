/** Saved models depend on this hash. */
export function extendHash(hash: number, unit: number): number {
  const mixed = Math.imul(hash ^ unit, 0x9e3779b1);
  return (mixed << 13) | (mixed >>> 19);
}

export function hashText(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = extendHash(hash, text.charCodeAt(at));
  return hash;
}

/** Numbers 32-bit hashes in the order that they are first seen, in a fraction of a `Map`'s time and memory. */
export class HashIndex {
  size = 0;
  /** Pairs of a hash and its number plus one, at most half full. */
  #slots = new Int32Array(1024);

  constructor(hashes: Iterable<number> = []) {
    for (const hash of hashes) this.add(hash);
  }

  /** The hash's number, or -1. */
  find(hash: number): number {
    return this.#slots[this.#slotOf(hash) + 1] - 1;
  }

  add(hash: number): number {
    const slot = this.#slotOf(hash);
    if (this.#slots[slot + 1] > 0) return this.#slots[slot + 1] - 1;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = ++this.size;
    if (4 * this.size > this.#slots.length) this.#grow();
    return this.size - 1;
  }

  hashes(): Int32Array {
    const [hashes, slots] = [new Int32Array(this.size), this.#slots];
    for (let slot = 0; slot < slots.length; slot += 2)
      if (slots[slot + 1] > 0) hashes[slots[slot + 1] - 1] = slots[slot];
    return hashes;
  }

  #slotOf(hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (slots[slot + 1] > 0 && slots[slot] !== hash) slot = (slot + 2) & mask;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const slot = this.#slotOf(old[from]);
      this.#slots[slot] = old[from];
      this.#slots[slot + 1] = old[from + 1];
    }
  }
}
