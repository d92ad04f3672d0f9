import { targetOf } from '@covtinet/classifiers-core';
import type { Learner, Problem } from './learner.js';
import { openPlanes, planeLabels } from './linear.js';

/** The log-probability of each column in a class, then that of the class. `shareOf` says how much of a text is in it. */
function logLikelihoods(
  { rows, members, weights, settings: { smoothing } }: Problem,
  shareOf: (row: number) => number,
): Float64Array {
  const { starts, columns, values } = rows;
  const counts = new Float64Array(rows.width + 1);
  let size = 0;
  let all = 0;
  for (const row of members) {
    const weight = weights[row] * shareOf(row);
    size += weight;
    all += weights[row];
    if (weight === 0) continue;
    for (let at = starts[row]; at < starts[row + 1]; at++) counts[columns[at]] += weight * values[at];
  }
  const total = counts.reduce((a, b) => a + b) + smoothing * rows.width;
  for (let column = 0; column < rows.width; column++)
    counts[column] = Math.log((counts[column] + smoothing) / total);
  counts[rows.width] = Math.log((size || 0.5) / all);
  return counts;
}

/** Multinomial naive Bayes. */
export const naiveBayes: Learner = {
  fit(problem) {
    const [labels, size] = [planeLabels(problem), problem.rows.width + 1];
    const data = new Float32Array(labels.length * size);
    labels.forEach((label, plane) => {
      const own = logLikelihoods(problem, (row) => targetOf(problem, row, label));
      if (labels.length > 1 && !problem.multiLabel) return data.set(own, plane * size);
      const rest = logLikelihoods(problem, (row) => 1 - targetOf(problem, row, label));
      data.set(
        own.map((value, column) => value - rest[column]),
        plane * size,
      );
    });
    return { planes: { shape: [labels.length, size], data } };
  },
  open: openPlanes,
};
