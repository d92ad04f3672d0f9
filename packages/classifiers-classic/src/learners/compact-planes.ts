// Prunes and rounds a linear model's planes into the form that `compact-weights.ts` reads.
import type { NamedArrays, NumberArray, ShapedArray } from '@covtinet/core';
import type { SparseRows } from '../sparse-rows.js';
import { stepFor, STEPS } from './compact-weights.js';

/** The share of a plane's energy that its smallest weights may take with them. */
const USUAL_LOSS = 0.001;
/** Energies are binned by their exponent and three more bits. */
const BIN_SHIFT = 20;
const BINS = 2 ** (31 - BIN_SHIFT);
const BASE_SAMPLE = 501;
const LONGEST_GAP = 255;

/** Of each column over some rows: its mean, and its mean square. */
export interface ColumnMoments {
  means: Float32Array;
  squares: Float32Array;
}

export function columnMoments({ count, width, starts, columns, values }: SparseRows): ColumnMoments {
  const means = new Float32Array(width);
  const squares = new Float32Array(width);
  for (let at = 0; at < starts[count]; at++) {
    means[columns[at]] += values[at] / count;
    squares[columns[at]] += values[at] ** 2 / count;
  }
  return { means, squares };
}

/** The median weight. In naive Bayes most of a plane's weights are one number, that of a feature its label never had. */
function baseOf(weights: Float32Array): number {
  const size = Math.min(BASE_SAMPLE, weights.length);
  const sample = Float32Array.from(
    { length: size },
    (_, at) => weights[Math.floor((at * weights.length) / size)],
  );
  return sample.sort()[size >> 1] ?? 0;
}

/** A weight's energy is its square times its column's mean square. Those under the result hold `loss` of it all. */
function leastEnergy(weights: Float32Array, base: number, squares: Float32Array, loss: number): number {
  const energy = new Float32Array(1);
  const bits = new Int32Array(energy.buffer);
  const totals = new Float64Array(BINS);
  for (let column = 0; column < weights.length; column++) {
    energy[0] = (weights[column] - base) ** 2 * squares[column];
    totals[bits[0] >> BIN_SHIFT] += energy[0];
  }
  let allowed = loss * totals.reduce((a, b) => a + b);
  const bin = totals.findIndex((total) => (allowed -= total) < 0);
  if (bin < 0) return Infinity;
  bits[0] = bin << BIN_SHIFT;
  return energy[0];
}

const list = (data: NumberArray): ShapedArray => ({ shape: [data.length], data });

/** `planes` is [planes, columns + 1], with the biases last. Nothing is pruned unless that makes the model smaller. */
export function compactPlanes(
  { shape: [count, size], data }: ShapedArray<Float32Array>,
  { means, squares }: ColumnMoments,
  loss = USUAL_LOSS,
): NamedArrays {
  const width = size - 1;
  const planes = Array.from({ length: count }, (_, plane) =>
    data.subarray(plane * size, plane * size + width),
  );
  const biases = Float32Array.from(planes, (_, plane) => data[plane * size + width]);
  const bases = Float32Array.from(planes, baseOf);
  const leasts = planes.map((weights, plane) => leastEnergy(weights, bases[plane], squares, loss));
  const isKept = (plane: number, column: number, weight: number): boolean =>
    weight * weight * squares[column] > leasts[plane];

  const largest = new Float32Array(width);
  const starts = new Int32Array(width + 1);
  const latest = new Int32Array(width);
  planes.forEach((weights, plane) => {
    for (let column = 0; column < width; column++) {
      const weight = weights[column] - bases[plane];
      largest[column] = Math.max(largest[column], Math.abs(weight));
      if (!isKept(plane, column, weight)) continue;
      starts[column + 1] += Math.max(1, Math.ceil((plane - latest[column]) / LONGEST_GAP));
      latest[column] = plane;
    }
  });
  for (let column = 0; column < width; column++) starts[column + 1] += starts[column];
  const steps = Uint8Array.from(largest, (weight) => stepFor(weight / 127));
  const shared = { biases: list(biases), bases: list(bases), steps: list(steps) };
  const codeOf = (weight: number, column: number): number => Math.round(weight / STEPS[steps[column]]);

  if (width * count <= starts.byteLength + 2 * starts[width]) {
    const codes = new Uint8Array(width * count);
    planes.forEach((weights, plane) => {
      for (let column = 0; column < width; column++)
        codes[column * count + plane] = codeOf(weights[column] - bases[plane], column);
    });
    return { ...shared, codes: list(codes) };
  }

  const codes = new Uint8Array(starts[width]);
  const gaps = new Uint8Array(starts[width]);
  const next = starts.slice();
  latest.fill(0);
  planes.forEach((weights, plane) => {
    // The bias takes over what the pruned weights gave on average.
    let pruned = 0;
    for (let column = 0; column < width; column++) {
      const weight = weights[column] - bases[plane];
      if (!isKept(plane, column, weight)) {
        pruned += weight * means[column];
        continue;
      }
      let gap = plane - latest[column];
      // Weights of 0 bridge a gap that no byte holds.
      for (; gap > LONGEST_GAP; gap -= LONGEST_GAP) gaps[next[column]++] = LONGEST_GAP;
      gaps[next[column]] = gap;
      codes[next[column]++] = codeOf(weight, column);
      latest[column] = plane;
    }
    biases[plane] += pruned;
  });
  return { ...shared, codes: list(codes), starts: list(starts), gaps: list(gaps) };
}
