import type { SparseRows } from '../sparse-rows.js';

/** 1 + ln((1 + texts) / (1 + texts with the n-gram)) */
export function inverseFrequencies({ count, width, columns }: SparseRows): Float32Array {
  const frequencies = new Float32Array(width);
  for (let at = 0; at < columns.length; at++) frequencies[columns[at]]++;
  return frequencies.map((frequency) => 1 + Math.log((1 + count) / (1 + frequency)));
}

/** Turns counts into (1 + ln count) · idf, in rows of length 1. */
export function applyTfIdf({ count, starts, columns, values }: SparseRows, idf: Float32Array): void {
  for (let row = 0; row < count; row++) {
    const end = starts[row + 1];
    let squares = 0;
    for (let at = starts[row]; at < end; at++) {
      const value = (values[at] === 1 ? 1 : 1 + Math.log(values[at])) * idf[columns[at]];
      values[at] = value;
      squares += value * value;
    }
    const scale = 1 / Math.sqrt(squares);
    for (let at = starts[row]; at < end; at++) values[at] *= scale;
  }
}

/** Divides each text's counts by the square root of its words. */
export function scaleByLength({ starts, values }: SparseRows, texts: readonly string[][]): void {
  texts.forEach(({ length }, row) => {
    const scale = 1 / Math.sqrt(length);
    for (let at = starts[row]; at < starts[row + 1]; at++) values[at] *= scale;
  });
}

/** Puts matrices of the same rows side by side. */
export function joinColumns(blocks: SparseRows[]): SparseRows {
  if (blocks.length === 1) return blocks[0];
  const [{ count }] = blocks;
  const starts = blocks[0].starts.map((_, row) =>
    blocks.reduce((total, block) => total + block.starts[row], 0),
  );
  const [columns, values, ends] = [
    new Int32Array(starts[count]),
    new Float32Array(starts[count]),
    starts.slice(),
  ];
  let width = 0;
  for (const block of blocks) {
    for (let row = 0; row < count; row++) {
      for (let at = block.starts[row]; at < block.starts[row + 1]; at++) {
        columns[ends[row]] = width + block.columns[at];
        values[ends[row]++] = block.values[at];
      }
    }
    width += block.width;
  }
  return { count, width, starts, columns, values };
}
