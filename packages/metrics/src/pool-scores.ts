import { scoreConfusion, summarize, type ClassificationScores } from './classification.js';

/** The scores of several folds' texts taken together. The folds must list the same labels, in the same order. */
export function poolScores(folds: readonly ClassificationScores[]): ClassificationScores {
  const [{ labels, multiLabel, confusion: shape }] = folds;
  const total = (read: (fold: ClassificationScores) => number): number =>
    folds.reduce((sum, fold) => sum + read(fold), 0);
  const confusion = shape.map((row, at) =>
    row.map((_, column) => total((fold) => fold.confusion[at][column])),
  );
  if (!multiLabel) return scoreConfusion(labels, confusion);
  const counts = confusion.map(([, falsePositives, falseNegatives, right]) => ({
    right,
    support: right + falseNegatives,
    chosen: right + falsePositives,
  }));
  const examples = total((fold) => fold.examples);
  const accuracy = total((fold) => fold.accuracy * fold.examples) / examples;
  return { examples, accuracy, ...summarize(labels, counts), multiLabel, confusion };
}
