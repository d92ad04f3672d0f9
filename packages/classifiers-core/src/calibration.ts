// From scores to probabilities, fitted on texts that the model did not learn from.
// One label a text: softmax(a · scores + b · log prior). Several: σ(a · score + b), with an a and b for each label.
import { probabilities, type Calibration } from '@covtinet/core';
import { targetOf, type Rows } from './task.js';

/** The belief in a kind's usual scale weighs about as much as this many texts. */
const SCALE_BELIEF = 2;
/** The standard deviations of b before any text is seen. */
const PRIOR_SPREAD = 2;
const SHIFT_SPREAD = 4;
const MAX_STEPS = 50;

export function calibrated(
  scores: ArrayLike<number>,
  calibration: Calibration | undefined,
  multiLabel: boolean,
): number[] {
  if (!calibration) return probabilities(scores, multiLabel);
  const { scales, shifts } = calibration;
  const logits = new Array<number>(scales.length);
  for (let label = 0; label < scales.length; label++)
    logits[label] = scales[label] * scores[label] + shifts[label];
  return probabilities(logits, multiLabel);
}

/** A softmax whose logits are a · x + b · offsets. `x` and `wanted` are [texts, offsets.length]. */
interface Regression {
  x: Float64Array;
  offsets: number[];
  wanted: Float64Array;
  weights: number[];
  usualScale: number;
  spread: number;
}

/** The loss at (a, b), with its gradient and Hessian. It is convex, and its gamma prior keeps a above 0. */
function lossAt(
  { x, offsets, wanted, weights, usualScale, spread }: Regression,
  a: number,
  b: number,
): Record<'loss' | 'da' | 'db' | 'daa' | 'dab' | 'dbb', number> {
  let loss = SCALE_BELIEF * (a / usualScale - Math.log(a)) + (b / spread) ** 2 / 2;
  let da = SCALE_BELIEF * (1 / usualScale - 1 / a);
  let db = b / spread ** 2;
  let daa = SCALE_BELIEF / a ** 2;
  let dab = 0;
  let dbb = 1 / spread ** 2;
  const size = offsets.length;
  for (let row = 0; row < weights.length; row++) {
    const start = row * size;
    let top = -Infinity;
    for (let k = 0; k < size; k++) top = Math.max(top, a * x[start + k] + b * offsets[k]);
    // The sums of 1, x, offset and their products under the softmax, and of x and offset under the target.
    // prettier-ignore
    let total = 0, sx = 0, so = 0, sxx = 0, sxo = 0, soo = 0, tx = 0, to = 0;
    for (let k = 0; k < size; k++) {
      const value = x[start + k];
      const odds = Math.exp(a * value + b * offsets[k] - top);
      total += odds;
      sx += odds * value;
      so += odds * offsets[k];
      sxx += odds * value * value;
      sxo += odds * value * offsets[k];
      soo += odds * offsets[k] ** 2;
      tx += wanted[start + k] * value;
      to += wanted[start + k] * offsets[k];
    }
    const weight = weights[row];
    loss += weight * (top + Math.log(total) - a * tx - b * to);
    da += weight * (sx / total - tx);
    db += weight * (so / total - to);
    daa += weight * (sxx / total - (sx / total) ** 2);
    dab += weight * (sxo / total - (sx * so) / total ** 2);
    dbb += weight * (soo / total - (so / total) ** 2);
  }
  return { loss, da, db, daa, dab, dbb };
}

/** Newton's method, halving a step until it lowers the loss. */
function solve(problem: Regression): { a: number; b: number } {
  let a = problem.usualScale;
  let b = 0;
  let here = lossAt(problem, a, b);
  for (let step = 0; step < MAX_STEPS; step++) {
    const { da, db, daa, dab, dbb } = here;
    const determinant = daa * dbb - dab * dab;
    let moveA = (dab * db - dbb * da) / determinant;
    let moveB = (dab * da - daa * db) / determinant;
    for (; -(moveA * da + moveB * db) > 1e-4; moveA /= 2, moveB /= 2) {
      const there = a + moveA > 0 ? lossAt(problem, a + moveA, b + moveB) : here;
      if (!(there.loss < here.loss)) continue;
      a += moveA;
      b += moveB;
      here = there;
      break;
    }
    if (here.da === da) break;
  }
  return { a, b };
}

/** The logarithms of the prior, less their mean. */
export function centredLogs(prior: number[]): number[] {
  const logs = prior.map((share) => Math.log(Math.max(share, 1e-9)));
  const mean = logs.reduce((a, b) => a + b) / logs.length;
  return logs.map((value) => value - mean);
}

/** As in Platt's method, the targets are a little short of certain, which keeps a perfect learner's scale finite. */
export function calibrate(
  { scores, rows }: { scores: readonly ArrayLike<number>[]; rows: Rows },
  {
    prior,
    multiLabel,
    usualScale,
    mayShift,
  }: { prior: number[]; mayShift: boolean; multiLabel: boolean; usualScale: number },
): Calibration {
  const meanWeight = rows.weights.reduce((a, b) => a + b, 0) / scores.length;
  const weights = rows.weights.map((weight) => weight / meanWeight);
  const doubt = 1 / (scores.length + 2);
  const table = (size: number, cell: (row: number, k: number) => number): Float64Array =>
    new Float64Array(scores.length * size).map((_, at) => cell(Math.floor(at / size), at % size));
  if (!multiLabel) {
    const offsets = mayShift ? centredLogs(prior) : prior.map(() => 0);
    const x = table(prior.length, (row, label) => scores[row][label] - scores[row][0]);
    const wanted = table(
      prior.length,
      (row, label) => doubt * prior[label] + (1 - doubt) * targetOf(rows, row, label),
    );
    const { a, b } = solve({ x, offsets, wanted, weights, usualScale, spread: PRIOR_SPREAD });
    return { scales: prior.map(() => a), shifts: offsets.map((offset) => b * offset) };
  }
  // A sigmoid of z is the softmax of (z, 0).
  const fits = prior.map((_, label) => {
    const x = table(2, (row, k) => (k === 0 ? scores[row][label] : 0));
    const wanted = table(2, (row, k) => doubt + (1 - 2 * doubt) * Math.abs(k - targetOf(rows, row, label)));
    return solve({ x, offsets: [1, 0], wanted, weights, usualScale, spread: SHIFT_SPREAD });
  });
  return { scales: fits.map(({ a }) => a), shifts: fits.map(({ b }) => b) };
}
