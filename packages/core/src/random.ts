/** MurmurHash3's finaliser: every input bit reaches every output bit. */
function mix(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

const GOLDEN_RATIO = 0x9e3779b9;

/**
 * Seeded random numbers, the same on every platform. The keys name the stream, as in
 * `new Random(seed, 'shuffle', epoch)`, so a resumed run needs no saved generator state.
 */
export class Random {
  #counter = 0;
  readonly #key: number;

  constructor(...keys: (number | string)[]) {
    let key = GOLDEN_RATIO;
    for (const character of keys.join('\0')) key = mix(key + character.codePointAt(0)!) + GOLDEN_RATIO;
    this.#key = mix(key);
  }

  uint32(): number {
    this.#counter = (this.#counter + GOLDEN_RATIO) | 0;
    return mix(mix(this.#counter) ^ this.#key);
  }

  /** Uniform in [0, 1). */
  next(): number {
    return this.uint32() / 2 ** 32;
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  /** Standard normal, by the Box–Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** Shuffles in place (Fisher–Yates) and returns the same list. */
  shuffle<List extends { length: number; [index: number]: unknown }>(items: List): List {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const held = items[last];
      items[last] = items[other];
      items[other] = held;
    }
    return items;
  }
}
