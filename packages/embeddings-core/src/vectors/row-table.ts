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

/** Floats in a block when the count of rows is unknown. The system commits only the pages that get written. */
const USUAL_BLOCK = 2 ** 22;
/** Every allocation of over 64 MB starts a full garbage collection, so a known count gets few, large blocks. */
const LARGEST_BLOCK = 2 ** 28;

/** Collects rows in blocks, as they come. */
export class RowCollector {
  readonly #blocks: Float32Array[] = [];
  readonly #blockLength: number;
  #used: number;

  /** `expected` only sizes the blocks. None is allocated before a row needs it. */
  constructor(
    readonly dim: number,
    expected?: number,
  ) {
    const floats = expected ? (expected * dim) / Math.ceil((expected * dim) / LARGEST_BLOCK) : USUAL_BLOCK;
    this.#used = this.#blockLength = Math.ceil(floats / dim) * dim;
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
    const last = this.#blocks.slice(-1).map((block) => block.subarray(0, this.#used));
    return rowTable(this.dim, ...this.#blocks.slice(0, -1), ...last);
  }
}
