import { BucketIndex } from './bucket-index.js';
import { openKernel, type Workspace } from './kernels.js';
import { widthOf } from './padding.js';
import { NgramHasher, type NgramSettings } from './ngrams.js';
import type { RowTable } from './row-table.js';

export interface Subwords extends NgramSettings {
  /** The buckets that `rows` holds, ascending; any other counts as zeros. Missing if it holds them all. */
  bucketIds?: Int32Array;
  rows: RowTable;
  /** Whether the corpus wrote ড় ঢ় য় as one code point. By default, judged from the words. */
  composedNukta?: boolean;
}

/** Builds a word's vector as fastText does: the mean of its own row, if it has one, and its n-grams' rows. */
export class Composer {
  readonly #rows: RowTable;
  readonly #hasher: NgramHasher;
  readonly #stored?: BucketIndex;
  readonly #work: Workspace<'rows', 'sum' | 'part'>;
  readonly #sum: Float32Array;
  readonly #part: Float32Array;

  constructor(subwords: Subwords, dim: number) {
    this.#rows = subwords.rows;
    this.#hasher = new NgramHasher(subwords);
    this.#stored = subwords.bucketIds && new BucketIndex(subwords.bucketIds, subwords.buckets);
    this.#work = openKernel('rows', { sum: 4 * widthOf(dim), part: 4 * widthOf(dim) });
    this.#sum = new Float32Array(this.#work.buffer, this.#work.at.sum, dim);
    this.#part = new Float32Array(this.#work.buffer, this.#work.at.part, dim);
  }

  /** The next call overwrites the result. */
  compose(word: string, own?: Float32Array): Float32Array {
    const { kernel, at } = this.#work;
    const width = widthOf(this.#sum.length);
    const buckets = this.#hasher.bucketsOf(word);
    if (own) this.#sum.set(own);
    else this.#sum.fill(0);
    for (const bucket of buckets) {
      const position = this.#stored ? this.#stored.positionOf(bucket) : bucket;
      if (position < 0) continue;
      this.#part.set(this.#rows.row(position));
      kernel.add(at.sum, at.part, width);
    }
    kernel.scale(at.sum, at.sum, 1 / Math.max(1, buckets.length + (own ? 1 : 0)), width);
    return this.#sum;
  }
}
