import type { SparseRows } from '@covtinet/classifiers-classic/features';
import { SHARPNESS, type Matrix, type Standards } from '../scoring/likeness.js';
import { rowOf, zeroMatrix } from './algebra.js';

/**
 * Dividing by the root of the standard deviation, and not by all of it, tames an encoder's few huge dimensions without
 * raising its noise. `vectors` is [texts, layers, width].
 */
export function standardsOf(vectors: Float32Array, layers: number, width: number): Standards {
  const size = layers * width;
  const count = vectors.length / size;
  const sums = new Float64Array(size);
  const squares = new Float64Array(size);
  for (let at = 0; at < vectors.length; at++) {
    sums[at % size] += vectors[at];
    squares[at % size] += vectors[at] ** 2;
  }
  const variances = squares.map((total, at) => Math.max(0, total / count - (sums[at] / count) ** 2));
  // A few texts say little of one dimension's variance, so it leans towards the mean of them all.
  const usual = variances.reduce((a, b) => a + b) / size + 1e-12;
  const scales = Float32Array.from(
    variances,
    (variance) => ((count * variance + 4 * usual) / (count + 4)) ** -0.25,
  );
  const shape = [layers, width];
  return {
    centre: { shape, data: Float32Array.from(sums, (sum) => sum / count) },
    scale: { shape, data: scales },
  };
}

/** Turns cosines into likenesses, in place. */
export function toLikeness(cosines: Matrix): Matrix {
  const { data } = cosines;
  for (let at = 0; at < data.length; at++) data[at] = Math.exp(SHARPNESS * (data[at] - 1));
  return cosines;
}

/** X·Xᵀ of the first `count` rows. Each n-gram adds to the pairs of the rows that have it. */
export function ngramKernel(
  { starts, columns, values, width }: SparseRows,
  count: number,
  signal?: AbortSignal,
): Matrix {
  const firsts = new Int32Array(width + 1);
  for (let at = 0; at < starts[count]; at++) firsts[columns[at] + 1]++;
  for (let column = 0; column < width; column++) firsts[column + 1] += firsts[column];
  // For each n-gram, the rows so far that have it, and its value there.
  const ends = firsts.slice();
  const holders = new Int32Array(starts[count]);
  const held = new Float32Array(starts[count]);
  const kernel = zeroMatrix(count, count);
  for (let row = 0; row < count; row++) {
    signal?.throwIfAborted();
    const products = rowOf(kernel, row);
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const value = values[at];
      const end = ++ends[columns[at]];
      holders[end - 1] = row;
      held[end - 1] = value;
      for (let place = firsts[columns[at]]; place < end; place++)
        products[holders[place]] += value * held[place];
    }
    for (let other = 0; other < row; other++) kernel.data[other * count + row] = products[other];
  }
  return kernel;
}
