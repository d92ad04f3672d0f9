// An instance of a class loses its methods on the way to a worker thread, so vectors go there as plain data.
import { setImmediate } from 'node:timers/promises';
import { rowTable, type RowTable } from './row-table.js';
import type { Subwords } from './subwords.js';

/** Floats copied between two turns of the event loop. */
const BLOCK = 2 ** 20;

export interface SharedVectors {
  dim: number;
  words: readonly string[];
  counts?: ArrayLike<number>;
  blocks: Float32Array[];
  subwords?: Omit<Subwords, 'rows'> & { blocks: Float32Array[] };
}

type Parts = Pick<SharedVectors, 'dim' | 'words' | 'counts'> & { rows: RowTable; subwords?: Subwords };

async function blocksOf(table: RowTable): Promise<Float32Array[]> {
  const perBlock = Math.ceil(BLOCK / table.dim);
  const blocks: Float32Array[] = [];
  for (let first = 0; first < table.count; first += perBlock) {
    const count = Math.min(perBlock, table.count - first);
    const block = new Float32Array(new SharedArrayBuffer(4 * count * table.dim));
    for (let row = 0; row < count; row++) block.set(table.row(first + row), row * table.dim);
    blocks.push(await setImmediate(block));
  }
  return blocks;
}

export async function toShared({ dim, words, counts, rows, subwords }: Parts): Promise<SharedVectors> {
  const shared: SharedVectors = { dim, words, counts, blocks: await blocksOf(rows) };
  if (!subwords) return shared;
  const { rows: buckets, ...settings } = subwords;
  return { ...shared, subwords: { ...settings, blocks: await blocksOf(buckets) } };
}

export function fromShared({ blocks, subwords, ...rest }: SharedVectors): Parts {
  const rows = rowTable(rest.dim, ...blocks);
  return {
    ...rest,
    rows,
    subwords: subwords && { ...subwords, rows: rowTable(rest.dim, ...subwords.blocks) },
  };
}
