// Minimises Σ weight · ‖target − W·x‖² + penalty · ‖W‖², by coordinate descent on the dual. There W = Σ α·x, and each row's
// α has a closed form given the others'.
import { Planes, squaredLengths, type SparseRows } from '@covtinet/classifiers-classic/fitting';
import { Random, type ShapedArray } from '@covtinet/core';

/** A pass that takes steps this small, beside the first pass's, is the last. */
const TOLERANCE = 0.05;
const MAX_PASSES = 50;

export interface Regression {
  rows: SparseRows;
  /** The rows to learn from. */
  members: readonly number[];
  /** [rows, planes] */
  targets: Float32Array;
  weights: readonly number[];
  penalty: number;
  seed: number;
  signal?: AbortSignal;
}

/** [planes, columns + 1], with the biases last. */
export function fitRidge({
  rows,
  members,
  targets,
  weights,
  penalty,
  seed,
  signal,
}: Regression): ShapedArray<Float32Array> {
  const count = targets.length / rows.count;
  const planes = new Planes(rows, count);
  const { numbers } = planes;
  const squares = squaredLengths(rows);
  const alphas = new Float32Array(targets.length);
  const random = new Random(seed, 'ridge');
  const order = [...members];
  let firstSteps: number | undefined;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    signal?.throwIfAborted();
    let steps = 0;
    for (const row of random.shuffle(order)) {
      planes.score(row);
      const ridge = penalty / weights[row];
      for (let plane = 0, at = row * count; plane < count; plane++, at++) {
        numbers[plane] = (targets[at] - numbers[plane] - ridge * alphas[at]) / (squares[row] + ridge);
        alphas[at] += numbers[plane];
        steps += numbers[plane] ** 2;
      }
      planes.add();
    }
    if (steps <= TOLERANCE ** 2 * (firstSteps ??= steps)) break;
  }
  return planes.stored().planes as ShapedArray<Float32Array>;
}
