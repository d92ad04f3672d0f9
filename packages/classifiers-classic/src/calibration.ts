// Turns a learner's scores into probabilities, from the scores of texts that it did not learn from.
// One label a text: softmax(scale · scores), which keeps the likeliest label. Several: σ(scale · score + shift) for each.
import { probabilities } from '@covtinet/core';

export interface Calibration {
  scales: number[];
  shifts: number[];
}

type Scores = ArrayLike<number>;

export function calibrated(scores: Scores, { scales, shifts }: Calibration, multiLabel: boolean): number[] {
  const logits = Array.from(scores, (score, label) => scales[label] * score + shifts[label]);
  return probabilities(logits, multiLabel);
}

/** Where a rising function crosses zero, between two bounds. */
function rootOf(rising: (x: number) => number, low: number, high: number): number {
  for (let round = 0; round < 20; round++) {
    const middle = (low + high) / 2;
    if (rising(middle) > 0) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}

/** The scale with the least cross-entropy, given its slope. It stays positive, so scores keep their order. */
const bestScale = (slope: (scale: number) => number): number =>
  Math.exp(rootOf((power) => slope(Math.exp(power)), -9, 5));

/** As in Platt's method, the targets are a little short of certain, which keeps a perfect learner's scale finite. */
export function calibrate(
  scores: readonly Scores[],
  targets: readonly (readonly number[])[],
  classes: number,
  multiLabel: boolean,
): Calibration {
  const doubt = 1 / (scores.length + 2);
  const labels = [...Array(classes).keys()];
  if (!multiLabel) {
    const scale = bestScale((scale) =>
      scores.reduce((slope, row, index) => {
        const target = (label: number): number =>
          doubt / classes + (label === targets[index][0] ? 1 - doubt : 0);
        const found = probabilities(labels.map((label) => scale * row[label]));
        return found.reduce(
          (total, probability, label) => total + (probability - target(label)) * row[label],
          slope,
        );
      }, 0),
    );
    return { scales: labels.map(() => scale), shifts: labels.map(() => 0) };
  }
  const fits = labels.map((label) => {
    const own = Float64Array.from(scores, (row) => row[label]);
    const wanted = Float64Array.from(targets, (target) => (target.includes(label) ? 1 - doubt : doubt));
    const errors = (scale: number, shift: number, power: 0 | 1): number =>
      own.reduce(
        (total, score, index) =>
          total + (1 / (1 + Math.exp(-scale * score - shift)) - wanted[index]) * (power ? score : 1),
        0,
      );
    const shiftFor = (scale: number): number => rootOf((shift) => errors(scale, shift, 0), -50, 50);
    const scale = bestScale((tried) => errors(tried, shiftFor(tried), 1));
    return [scale, shiftFor(scale)];
  });
  return { scales: fits.map(([scale]) => scale), shifts: fits.map(([, shift]) => shift) };
}
