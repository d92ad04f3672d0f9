// Minimises ½‖w‖² + C · Σ cross-entropy, by coordinate ascent on the dual (Shalev-Shwartz and Zhang 2013). There each
// text holds a share of probability q for each label, and w = C · Σ (y − q) · x. At the optimum q is the model's own
// prediction. With one label a text the loss is the softmax's; with several, each label has a sigmoid of its own.
import { Random } from '@covtinet/core';
import type { Learner, Problem } from './learner.js';
import {
  addRow,
  dot,
  openPlanes,
  planeLabels,
  squaredLengths,
  storePlanes,
  type Hyperplane,
} from './linear.js';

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
    const next = step + slope / bend;
    step = next > low && next < high ? next : (low + high) / 2;
  }
  return step;
}

/** Fits the planes of `labels` as one softmax. A single one competes with a score of 0. */
async function fitSoftmax(
  problem: Problem,
  labels: number[],
  squares: Float64Array,
  step: [number, number],
): Promise<Hyperplane[]> {
  const { rows, targets, members, settings } = problem;
  const size = Math.max(2, labels.length);
  const planes = labels.map(() => new Float64Array(rows.width + 1));
  const shares = new Float64Array(rows.count * size);
  for (const row of members) {
    const own = labels.findIndex((label) => targets[row].includes(label));
    shares[row * size + (own < 0 ? 1 : own)] = 1;
  }
  const [p, random, order] = [new Float64Array(size), new Random(settings.seed, ...labels), [...members]];
  for (let pass = 0, gap = Infinity; pass < MAX_PASSES && gap > TOLERANCE * members.length; pass++) {
    await problem.pause(...step);
    gap = 0;
    for (const row of random.shuffle(order)) {
      const q = shares.subarray(row * size, (row + 1) * size);
      let [top, total, distance] = [-Infinity, 0, 0];
      for (let k = 0; k < size; k++)
        top = Math.max(top, (p[k] = k < planes.length ? dot(rows, row, planes[k]) : 0));
      for (let k = 0; k < size; k++) total += p[k] = Math.exp(p[k] - top) + 1e-100;
      for (let k = 0; k < size; k++) p[k] /= total;
      for (let k = 0; k < planes.length; k++) distance += (p[k] - q[k]) ** 2;
      gap += Math.sqrt(distance);
      if (distance < 1e-10) continue;
      const length = stepLength(q, p, settings.cost * squares[row] * distance);
      for (let k = 0; k < size; k++) {
        const change = length * (p[k] - q[k]);
        q[k] += change;
        if (k < planes.length) addRow(rows, row, planes[k], -settings.cost * change);
      }
    }
  }
  return planes;
}

export const logistic: Learner = {
  async fit(problem) {
    const [labels, squares, planes] = [
      planeLabels(problem),
      squaredLengths(problem.rows),
      [] as Hyperplane[],
    ];
    for (const group of problem.multiLabel ? labels.map((label) => [label]) : [labels])
      planes.push(...(await fitSoftmax(problem, group, squares, [planes.length, labels.length])));
    return storePlanes(planes);
  },
  open: openPlanes,
};
