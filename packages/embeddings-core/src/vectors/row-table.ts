/** Rows of equal length, wherever they lie: in one array, in many, or in a trainer's Wasm memory. */
export interface RowTable {
  readonly count: number;
  readonly dim: number;
  /** A view of the row, not a copy. */
  row(index: number): Float32Array;
}

/** Views row-major arrays as one table. Every block but the last must be as long as the first. */
export function rowTable(dim: number, ...blocks: Float32Array[]): RowTable {
  const perBlock = blocks.length > 0 ? blocks[0].length / dim : 0;
  return {
    count: blocks.reduce((count, block) => count + block.length / dim, 0),
    dim,
    row(index) {
      const start = (index % perBlock) * dim;
      return blocks[Math.floor(index / perBlock)].subarray(start, start + dim);
    },
  };
}

/** Large enough to be mapped straight from the system, which commits only the pages that get written. */
const BLOCK_FLOATS = 2 ** 22;

/** Collects rows in blocks, so that no header has to be trusted with an allocation. */
export class RowCollector {
  readonly #blocks: Float32Array[] = [];
  readonly #blockLength: number;
  #used: number;

  constructor(readonly dim: number) {
    this.#used = this.#blockLength = Math.ceil(BLOCK_FLOATS / dim) * dim;
  }

  add(row: Float32Array): void {
    if (this.#used === this.#blockLength) {
      this.#blocks.push(new Float32Array(this.#blockLength));
      this.#used = 0;
    }
    this.#blocks[this.#blocks.length - 1].set(row, this.#used);
    this.#used += this.dim;
  }

  finish(): RowTable {
    const last = this.#blocks.slice(-1).map((block) => block.slice(0, this.#used));
    return rowTable(this.dim, ...this.#blocks.slice(0, -1), ...last);
  }
}
