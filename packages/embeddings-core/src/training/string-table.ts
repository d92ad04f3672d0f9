import { InputError } from '@covtinet/core';
import { release, scratchArray, withRoom } from './scratch-arrays.js';

/** Keeps every offset within an Int32Array, and the table within about 6 GB. */
const MAX_STRINGS = 2 ** 26;
const MAX_UNITS = 2 ** 30;
const SLOT = 4;

export const HASH_START = 0x811c9dc5 | 0;

/** FNV-1a, one UTF-16 unit at a time. */
export function extendHash(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

/**
 * Numbers strings in the order that they are first seen. Unlike a Map, it looks up part of a text
 * without making a string of it, and holds more than 2²⁴ of them.
 */
export class StringTable {
  size = 0;
  /** Open addressing. A slot is a hash, an id + 1, and the string's start and end in `#units`. */
  #slots = scratchArray(Int32Array, SLOT * 1024);
  #shift = 22;
  #units = scratchArray(Uint16Array, 4096);
  #starts = scratchArray(Int32Array, 1024);

  /** The id of `units[start..end)`, whose hash the caller has worked out. A new string gets `size`. */
  intern(units: Uint16Array, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const known = this.#units;
    for (let slot = this.#home(hash); ; slot = (slot + SLOT) & (slots.length - 1)) {
      if (slots[slot + 1] === 0) return this.#add(slot, units.subarray(start, end), hash);
      if (slots[slot] !== hash || slots[slot + 3] - slots[slot + 2] !== end - start) continue;
      let at = start;
      for (let other = slots[slot + 2]; at < end && known[other] === units[at]; other++) at++;
      if (at === end) return slots[slot + 1] - 1;
    }
  }

  get(id: number): string {
    return Buffer.from(this.#units.buffer).toString(
      'utf16le',
      2 * this.#starts[id],
      2 * this.#starts[id + 1],
    );
  }

  dispose(): void {
    release(this.#slots, this.#units, this.#starts);
  }

  #home(hash: number): number {
    return (Math.imul(hash, 0x9e3779b1) >>> this.#shift) * SLOT;
  }

  #add(slot: number, units: Uint16Array, hash: number): number {
    const start = this.#starts[this.size];
    const end = start + units.length;
    if (this.size === MAX_STRINGS || end > MAX_UNITS) {
      throw new InputError('too-large', 'The corpus has over 67 million distinct words, or 2 GB of them.', {
        remedy: 'Remove ids and other noise from it, or use a stricter `normalize` preset.',
      });
    }
    this.#units = withRoom(this.#units, end);
    this.#units.set(units, start);
    this.#starts = withRoom(this.#starts, this.size + 2);
    this.#starts[++this.size] = end;
    this.#slots.set([hash, this.size, start, end], slot);
    if (this.size * SLOT > 0.7 * this.#slots.length) this.#grow();
    return this.size - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = scratchArray(Int32Array, 2 * old.length));
    this.#shift--;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 1] === 0) continue;
      let slot = this.#home(old[from]);
      while (slots[slot + 1] !== 0) slot = (slot + SLOT) & (slots.length - 1);
      for (let field = 0; field < SLOT; field++) slots[slot + field] = old[from + field];
    }
    release(old);
  }
}
