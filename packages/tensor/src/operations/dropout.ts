import { Random, sizeOf } from '@covtinet/core';
import { widthOf, type Tensor } from '../tensor.js';
import { multiply } from './elementwise.js';
import { gather } from './gather.js';
import { slice } from './layout.js';
import { derived, sharedConstant } from './leaves.js';

/** Enough that the rows of one batch seldom share a mask, and few enough to stay in the cache. */
const POOL_ROWS = 2048;

const pools = new Map<string, Tensor>();

/**
 * Zeroes each value with probability `rate` and scales up the rest. Each row takes its mask from a fixed
 * pool, chosen by the run's seed and `site`: far cheaper than fresh masks, and equal on every back end.
 * `widest` bounds the last axis, where that varies.
 */
export function dropout(x: Tensor, rate: number, site: string, widest?: number): Tensor {
  if (rate === 0) return x;
  const rows = x.shape.slice(0, -1);
  const choices = derived(rows, 'int32', [], ({ extent, random }) => {
    const [shape, stream] = [rows.map(extent), random(site)];
    return { shape, data: new Int32Array(sizeOf(shape)).map(() => stream.below(POOL_ROWS)) };
  });
  return multiply(x, gather(slice(maskPool(widest ?? widthOf(x), rate), 1, 0, x.shape.at(-1)!), choices));
}

function maskPool(width: number, rate: number): Tensor {
  const key = `${width} ${rate}`;
  if (!pools.has(key)) {
    const random = new Random('dropout', key);
    const shape = [POOL_ROWS, width];
    const data = new Float32Array(sizeOf(shape)).map(() => (random.next() < rate ? 0 : 1 / (1 - rate)));
    pools.set(key, sharedConstant({ shape, data }));
  }
  return pools.get(key)!;
}
