import { InputError } from '@covtinet/core';
import type { Learner, Problem } from './learner.js';
import { openPlanes, planeLabels } from './linear.js';

/** The log-probability of each column in the texts that are `chosen`, then that of being such a text. */
function logLikelihoods(
  { rows, members, settings: { smoothing } }: Problem,
  chosen: (row: number) => boolean,
): Float64Array {
  const [{ starts, columns, values }, texts] = [rows, members.filter(chosen)];
  const counts = new Float64Array(rows.width + 1);
  for (const row of texts)
    for (let at = starts[row]; at < starts[row + 1]; at++) counts[columns[at]] += values[at];
  const total = counts.reduce((a, b) => a + b) + smoothing * rows.width;
  for (let column = 0; column < rows.width; column++)
    counts[column] = Math.log((counts[column] + smoothing) / total);
  counts[rows.width] = Math.log(Math.max(texts.length, 0.5) / members.length);
  return counts;
}

/** Multinomial naive Bayes. */
export const naiveBayes: Learner = {
  async fit(problem) {
    if (problem.rows.values.some((value) => value < 0))
      throw new InputError('bad-option', 'Naive Bayes counts its features, so it cannot take word vectors.', {
        remedy: 'Use --model svm or logistic.',
      });
    const [labels, size] = [planeLabels(problem), problem.rows.width + 1];
    const data = new Float32Array(labels.length * size);
    labels.forEach((label, plane) => {
      const own = logLikelihoods(problem, (row) => problem.targets[row].includes(label));
      if (labels.length > 1 && !problem.multiLabel) return data.set(own, plane * size);
      const rest = logLikelihoods(problem, (row) => !problem.targets[row].includes(label));
      data.set(
        own.map((value, column) => value - rest[column]),
        plane * size,
      );
    });
    return { planes: { shape: [labels.length, size], data } };
  },
  open: openPlanes,
};
