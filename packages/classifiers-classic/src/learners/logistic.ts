// Minimises ½‖w‖² + C · Σ cross-entropy, by coordinate ascent on the dual (Shalev-Shwartz and Zhang 2013). There each
// text holds a share of probability q for each label, and w = C · Σ (y − q) · x. At the optimum q is the model's own
// prediction. With one label a text the loss is the softmax's; with several, each label has a sigmoid of its own.
import { targetOf } from '@covtinet/classifiers-core';
import { Random } from '@covtinet/core';
import type { Learner } from './learner.js';
import { openPlanes, planeLabels, squaredLengths } from './linear.js';
import { Planes } from './planes.js';

/** A pass in which the mean gap between q and the prediction is this small is the last. */
const TOLERANCE = 0.002;
const MAX_PASSES = 500;

/** The share s of the way from q to the prediction p that maximises entropy(q) + q·z − ½·curvature·s². */
function stepLength(q: Float64Array, p: Float64Array, curvature: number): number {
  let [low, high, step] = [0, 1, 1 / (1 + curvature)];
  for (let round = 0; round < 3; round++) {
    let [slope, bend] = [-curvature * step, curvature];
    for (let k = 0; k < q.length; k++) {
      const way = p[k] - q[k];
      const share = q[k] + step * way;
      slope += way * Math.log(p[k] / share);
      bend += (way * way) / share;
    }
    if (slope > 0) low = step;
    else high = step;
    // Once Newton has converged, `next` is the bound that was just set.
    const next = step + slope / bend;
    step = next >= low && next <= high ? next : (low + high) / 2;
  }
  return step;
}

/**
 * Moves `q` towards the softmax of `numbers`, the scores of its labels; a single one competes with a score of 0. Leaves
 * in `numbers` how much of the row each plane gains, and gives the gap that there was. `p` is scratch space.
 */
function ascend(
  q: Float64Array,
  p: Float64Array,
  numbers: Float32Array,
  cost: number,
  square: number,
): number {
  let [top, total, distance] = [-Infinity, 0, 0];
  for (let k = 0; k < q.length; k++) top = Math.max(top, (p[k] = k < numbers.length ? numbers[k] : 0));
  for (let k = 0; k < q.length; k++) total += p[k] = Math.exp(p[k] - top) + 1e-100;
  for (let k = 0; k < q.length; k++) p[k] /= total;
  for (let k = 0; k < numbers.length; k++) distance += (p[k] - q[k]) ** 2;
  const length = distance < 1e-10 ? 0 : stepLength(q, p, cost * square * distance);
  for (let k = 0; k < q.length; k++) {
    const change = length * (p[k] - q[k]);
    q[k] += change;
    // Subnormal numbers are slow on many processors.
    if (k < numbers.length) numbers[k] = Math.abs(change) < 1e-20 ? 0 : -cost * change;
  }
  return Math.sqrt(distance);
}

const fit: Learner['fit'] = (problem) => {
  const { rows, weights, members, settings } = problem;
  const [labels, squares] = [planeLabels(problem), squaredLengths(rows)];
  const planes = new Planes(rows, labels.length);
  const softmaxes = (problem.multiLabel ? labels.map((label) => [label]) : [labels]).map((own, first) => {
    const size = Math.max(2, own.length);
    const shares = new Float64Array(rows.count * size);
    for (const row of members) {
      own.forEach((label, place) => (shares[row * size + place] = targetOf(problem, row, label)));
      if (own.length === 1) shares[row * size + 1] = 1 - shares[row * size];
    }
    const numbers = planes.numbers.subarray(first, first + own.length);
    return { size, shares, numbers, p: new Float64Array(size), gap: Infinity };
  });
  const isUnsettled = ({ gap }: { gap: number }): boolean => gap > TOLERANCE * members.length;
  const [random, order] = [new Random(settings.seed, ...labels), [...members]];
  for (let pass = 0; pass < MAX_PASSES && softmaxes.some(isUnsettled); pass++) {
    problem.report(pass);
    for (const softmax of softmaxes) softmax.gap = 0;
    for (const row of random.shuffle(order)) {
      planes.score(row);
      for (const softmax of softmaxes) {
        const { size, shares, numbers, p } = softmax;
        softmax.gap += ascend(
          shares.subarray(row * size, (row + 1) * size),
          p,
          numbers,
          settings.cost * weights[row],
          squares[row],
        );
      }
      planes.add();
    }
  }
  return planes.stored();
};

export const logistic: Learner = { fit, open: openPlanes };
