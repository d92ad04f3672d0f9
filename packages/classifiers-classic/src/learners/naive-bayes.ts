import { InputError } from '@covtinet/core';
import type { Learner, Problem } from './learner.js';
import { addRow, openPlanes, planeLabels, storePlanes, type Hyperplane } from './linear.js';

/** The log-probability of each column in the texts that are `chosen`, then that of being such a text. */
function logLikelihoods(
  { rows, members, settings: { smoothing } }: Problem,
  chosen: (row: number) => boolean,
): Hyperplane {
  const counts = new Float64Array(rows.width + 1);
  for (const row of members) if (chosen(row)) addRow(rows, row, counts, 1);
  const texts = counts[rows.width];
  const total = counts.reduce((a, b) => a + b) - texts + smoothing * rows.width;
  for (let column = 0; column < rows.width; column++)
    counts[column] = Math.log((counts[column] + smoothing) / total);
  counts[rows.width] = Math.log(Math.max(texts, 0.5) / members.length);
  return counts;
}

/** Multinomial naive Bayes. */
export const naiveBayes: Learner = {
  async fit(problem) {
    if (problem.rows.values.some((value) => value < 0))
      throw new InputError('bad-option', 'Naive Bayes counts its features, so it cannot take word vectors.', {
        remedy: 'Use --model svm or logistic.',
      });
    const labels = planeLabels(problem);
    const planes = labels.map((label) => {
      const own = logLikelihoods(problem, (row) => problem.targets[row].includes(label));
      if (labels.length > 1 && !problem.multiLabel) return own;
      const rest = logLikelihoods(problem, (row) => !problem.targets[row].includes(label));
      return own.map((value, column) => value - rest[column]);
    });
    return storePlanes(planes);
  },
  open: openPlanes,
};
