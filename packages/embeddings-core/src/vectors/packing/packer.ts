import { InputError, type NamedArrays, type NumberArray, type ShapedArray } from '@covtinet/core';
import { openKernel, type Workspace } from '../kernels.js';
import { widthOf } from '../padding.js';
import type { NgramSettings } from '../ngrams.js';
import { buildSlots } from '../word-index.js';

const LARGEST_HALF = 65_504;

/** The most that a word adds to the arrays: its row, its text, its start and up to four slots. */
export const wordBytes = (word: string, dim: number): number => 2 * dim + 2 * word.length + 20;
/** A bucket's four-bit codes, step and id. */
export const bucketBytes = (dim: number): number => widthOf(dim) / 2 + 8;
/** The n-gram settings, the last start and an empty slot. */
export const FIXED_BYTES = 24;

type ArrayType<Data> = { new (buffer: ArrayBuffer): Data; BYTES_PER_ELEMENT: number };

function shared<Data extends NumberArray>(
  Type: ArrayType<Data>,
  rows: number,
  columns?: number,
): ShapedArray<Data> {
  const buffer = new SharedArrayBuffer(rows * (columns ?? 1) * Type.BYTES_PER_ELEMENT);
  return { shape: columns ? [rows, columns] : [rows], data: new Type(buffer as unknown as ArrayBuffer) };
}

function sharedCopy(values: ArrayLike<number>): ShapedArray<Int32Array> {
  const array = shared(Int32Array, values.length);
  array.data.set(values);
  return array;
}

function firstRows({ shape, data }: ShapedArray, count: number): ShapedArray {
  return { shape: [count, ...shape.slice(1)], data: data.subarray(0, count * (shape[1] ?? 1)) };
}

/** Compresses rows into the arrays of `PackedVectors`: words to half precision, buckets to four bits. */
export class Packer {
  readonly #work: Workspace<'rows', 'row' | 'packed'>;
  readonly #row: Float32Array;
  readonly #words: string[] = [];
  readonly #halves: ShapedArray<Uint16Array>;
  readonly #ids: number[] = [];
  readonly #codes: ShapedArray<Uint8Array>;
  readonly #steps: ShapedArray<Float32Array>;

  /** Room that stays unused is never touched, and so costs no memory. */
  constructor(
    readonly dim: number,
    maxWords: number,
    maxBuckets = 0,
  ) {
    this.#work = openKernel('rows', { row: 4 * widthOf(dim), packed: 2 * widthOf(dim) });
    this.#row = new Float32Array(this.#work.buffer, this.#work.at.row, dim);
    this.#halves = shared(Uint16Array, maxWords, dim);
    this.#codes = shared(Uint8Array, maxBuckets, widthOf(dim) / 2);
    this.#steps = shared(Float32Array, maxBuckets);
  }

  /** Leaves out a row of zeros, which says nothing, and tells whether the word was added. */
  addWord(word: string, row: Float32Array): boolean {
    const { kernel, buffer, at } = this.#work;
    if (this.#load(row) === 0) return false;
    kernel.toHalves(at.row, at.packed, widthOf(this.dim));
    this.#halves.data.set(new Uint16Array(buffer, at.packed, this.dim), this.#words.length * this.dim);
    this.#words.push(word);
    return true;
  }

  /** Buckets must come in ascending order. */
  addBucket(bucket: number, row: Float32Array): void {
    const { kernel, buffer, at } = this.#work;
    const width = widthOf(this.dim);
    // Sixteen levels span the row's range.
    const step = this.#load(row) / 8;
    if (step === 0) return;
    kernel.toCodes(at.row, at.packed, step, width);
    this.#codes.data.set(new Uint8Array(buffer, at.packed, width / 2), (this.#ids.length * width) / 2);
    this.#steps.data[this.#ids.length] = step;
    this.#ids.push(bucket);
  }

  wordArrays(): NamedArrays {
    const words = this.#words;
    const wordStarts = shared(Int32Array, words.length + 1);
    words.forEach((word, index) => (wordStarts.data[index + 1] = wordStarts.data[index] + word.length));
    const wordText = shared(Uint8Array, 2 * wordStarts.data[words.length]);
    Buffer.from(wordText.data.buffer).write(words.join(''), 'utf16le');
    return {
      rows: firstRows(this.#halves, words.length),
      wordStarts,
      wordText,
      wordSlots: sharedCopy(buildSlots(words)),
    };
  }

  bucketArrays({ minN, maxN, buckets }: NgramSettings, composedNukta: boolean): NamedArrays {
    return {
      ngrams: sharedCopy([minN, maxN, buckets, Number(composedNukta)]),
      bucketIds: sharedCopy(this.#ids),
      bucketCodes: firstRows(this.#codes, this.#ids.length),
      bucketSteps: firstRows(this.#steps, this.#ids.length),
    };
  }

  /** Hands the row to the kernel, and returns its largest magnitude. */
  #load(row: Float32Array): number {
    this.#row.set(row);
    const largest = this.#work.kernel.largest(this.#work.at.row, widthOf(this.dim));
    if (largest <= LARGEST_HALF) return largest;
    throw new InputError('bad-data', `A word vector holds ${largest}, which half precision cannot store.`, {
      remedy: 'Use other vectors, or train these again with a lower learning rate.',
    });
  }
}
