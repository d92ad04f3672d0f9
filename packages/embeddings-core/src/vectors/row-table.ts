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
