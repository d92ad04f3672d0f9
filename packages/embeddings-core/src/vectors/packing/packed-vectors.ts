import { InputError, sizeOf, type NamedArrays, type NumberArray } from '@covtinet/core';
import { BucketIndex } from '../bucket-index.js';
import { NgramHasher } from '../ngrams.js';
import { widthOf } from '../padding.js';
import { respell } from '../spelling.js';
import { hashWord } from '../word-index.js';

interface PackedSubwords {
  hasher: NgramHasher;
  composedNukta: boolean;
  stored: BucketIndex;
  codes: Uint8Array;
  steps: Float32Array;
}

const damaged = (name: string): InputError =>
  new InputError('bad-model', `The model's word vectors are damaged: "${name}" is missing or does not fit.`, {
    remedy: 'Copy the model again, or train it again.',
  });

/** The named array, if it has this type and shape. An undefined extent may be any. */
function take<Data extends NumberArray>(
  arrays: NamedArrays,
  name: string,
  Type: new (length: number) => Data,
  ...extents: (number | undefined)[]
): Data {
  const { shape, data } = arrays[name] ?? {};
  const fits =
    shape?.length === extents.length &&
    extents.every((extent, axis) => (extent ?? shape[axis]) === shape[axis]);
  if (!fits || !(data instanceof Type) || data.length !== sizeOf(shape)) throw damaged(name);
  return data;
}

/**
 * Looks words up in the arrays that `packVectors` made, in place: opening builds no table of words.
 * It uses no Wasm, which edge workers may not compile.
 */
export class PackedVectors {
  readonly dim: number;
  readonly #halves: Float16Array;
  readonly #units: Uint16Array;
  readonly #starts: Int32Array;
  readonly #slots: Int32Array;
  readonly #subwords?: PackedSubwords;
  /** Padded as the codes are. */
  readonly #sum: Float32Array;

  constructor(arrays: NamedArrays) {
    const bits = take(arrays, 'rows', Uint16Array, undefined, undefined);
    this.#halves = new Float16Array(bits.buffer, bits.byteOffset, bits.length);
    const [count, dim] = arrays.rows.shape;
    if (dim < 1) throw damaged('rows');
    this.dim = dim;
    this.#starts = take(arrays, 'wordStarts', Int32Array, count + 1);
    const text = take(arrays, 'wordText', Uint8Array, 2 * this.#starts[count]);
    const aligned = text.byteOffset % 2 === 0 ? text : new Uint8Array(text);
    this.#units = new Uint16Array(aligned.buffer, aligned.byteOffset, aligned.length / 2);
    this.#slots = take(arrays, 'wordSlots', Int32Array, undefined);
    // Probing needs a power of two, and ends at an empty slot.
    if (this.#slots.length & (this.#slots.length - 1) || !this.#slots.includes(0)) throw damaged('wordSlots');
    if (arrays.ngrams || arrays.bucketIds) this.#subwords = openSubwords(arrays, dim);
    this.#sum = new Float32Array(widthOf(dim));
  }

  /** Writes the word's vector to `out` at `offset`. False, with zeros, if nothing is known of the word. */
  lookup(word: string, out: Float32Array, offset: number): boolean {
    const { dim } = this;
    const index = this.#indexOf(word);
    const found = index >= 0 || this.#compose(word);
    const row = index >= 0 ? this.#halves : this.#sum;
    const start = Math.max(0, index) * dim;
    for (let column = 0; column < dim; column++) out[offset + column] = row[start + column];
    return found;
  }

  /** The words that have a row of their own. */
  words(): string[] {
    return Array.from(this.#starts.subarray(1), (end, index) =>
      this.#units
        .subarray(this.#starts[index], end)
        .reduce((word, unit) => word + String.fromCharCode(unit), ''),
    );
  }

  #indexOf(word: string): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = hashWord(word) & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const index = slots[slot] - 1;
      const start = this.#starts[index];
      if (this.#starts[index + 1] - start !== word.length) continue;
      let same = 0;
      while (same < word.length && this.#units[start + same] === word.charCodeAt(same)) same++;
      if (same === word.length) return index;
    }
    return -1;
  }

  #compose(word: string): boolean {
    this.#sum.fill(0);
    if (!this.#subwords) return false;
    const { hasher, composedNukta, stored, codes, steps } = this.#subwords;
    const buckets = hasher.bucketsOf(respell(word, composedNukta));
    let found = false;
    for (const bucket of buckets) {
      const position = stored.positionOf(bucket);
      if (position < 0) continue;
      addCodes(this.#sum, codes, position, Math.fround(steps[position] / buckets.length));
      found = true;
    }
    return found;
  }
}

/** A four-bit code stands for (code − 7.5) · step. Four bytes hold values 0–3 low and values 4–7 high. */
function addCodes(sum: Float32Array, codes: Uint8Array, row: number, step: number): void {
  for (let column = 0, at = (row * sum.length) / 2; column < sum.length; column += 4) {
    for (const end = column + 4; column < end; column++, at++) {
      sum[column] += Math.fround(((codes[at] & 15) - 7.5) * step);
      sum[column + 4] += Math.fround(((codes[at] >> 4) - 7.5) * step);
    }
  }
}

function openSubwords(arrays: NamedArrays, dim: number): PackedSubwords {
  const [minN, maxN, buckets, composedNukta] = take(arrays, 'ngrams', Int32Array, 4);
  if (minN < 0 || maxN < minN || buckets < 1) throw damaged('ngrams');
  const ids = take(arrays, 'bucketIds', Int32Array, undefined);
  return {
    hasher: new NgramHasher({ minN, maxN, buckets }),
    composedNukta: composedNukta === 1,
    stored: new BucketIndex(ids, buckets),
    codes: take(arrays, 'bucketCodes', Uint8Array, ids.length, widthOf(dim) / 2),
    steps: take(arrays, 'bucketSteps', Float32Array, ids.length),
  };
}
