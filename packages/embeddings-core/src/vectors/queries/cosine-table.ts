import { InputError } from '@covtinet/core';
import { openKernel, type Workspace } from '../kernels.js';
import { roundUp, widthOf } from '../padding.js';

/** Candidates at a time: their rows and their cosines with a thousand queries fit a level 2 cache. */
export const BLOCK = 128;

/** The cosines between a fixed set of query vectors and one block of candidates after another. */
export class CosineTable {
  readonly work: Workspace<'products', 'queries' | 'block' | 'cosines' | 'spare'>;
  /** [queries, BLOCK]. A vector of zeros has cosine 0 with any other. */
  readonly cosines: Float32Array;
  readonly #floats: Float32Array;
  readonly #width: number;
  readonly #queries: number;

  /** `spareBytes` reserves a region of the kernel's memory for the caller. */
  constructor(queries: readonly Float32Array[], spareBytes = 0) {
    const width = (this.#width = widthOf(queries[0].length));
    const rows = (this.#queries = roundUp(queries.length, 2));
    const regions = { queries: 4 * rows * width, block: 4 * BLOCK * width, cosines: 4 * rows * BLOCK };
    const { buffer, at } = (this.work = openKernel('products', { ...regions, spare: spareBytes }));
    this.#floats = new Float32Array(buffer);
    this.cosines = new Float32Array(buffer, at.cosines, rows * BLOCK);
    queries.forEach((query, index) => this.#place(query, at.queries, index));
  }

  /** Fills `cosines` for up to `BLOCK` candidates. Columns past `count` mean nothing. */
  compare(count: number, candidate: (index: number) => Float32Array): void {
    const { kernel, at } = this.work;
    for (let index = 0; index < count; index++) this.#place(candidate(index), at.block, index);
    kernel.dots(at.queries, this.#queries, at.block, BLOCK, this.#width, at.cosines);
  }

  #place(vector: Float32Array, region: number, index: number): void {
    const address = region + 4 * this.#width * index;
    this.#floats.set(vector, address / 4);
    if (!Number.isFinite(this.work.kernel.normalize(address, this.#width))) {
      throw new InputError('bad-data', 'A word vector has no finite length.');
    }
  }
}
