import type { TrainingSummary } from '@covtinet/classify';
import type { ClassificationScores } from '@covtinet/metrics';
import { percent, plain, table } from './terminal.js';

export function describeScores(scores: ClassificationScores): string {
  const { examples, accuracy, macroF1, weightedF1, labels, perLabel, confusion } = scores;
  const rows = labels.map((label) => {
    const { precision, recall, f1, support } = perLabel[label];
    return [label, percent(precision), percent(recall), percent(f1), support];
  });
  const perLabelTable = table([['label', 'precision', 'recall', 'F1', 'examples'], ...rows]);
  if (scores.multiLabel) {
    return `Micro-F1 ${percent(scores.microF1)}, macro-F1 ${percent(macroF1)}, exact matches ${percent(accuracy)} on ${examples} examples\n\n${perLabelTable}`;
  }
  return [
    `Accuracy ${percent(accuracy)}, macro-F1 ${percent(macroF1)}, weighted F1 ${percent(weightedF1)} on ${examples} examples`,
    perLabelTable,
    table([['true \\ predicted', ...labels], ...confusion.map((row, index) => [labels[index], ...row])]),
  ].join('\n\n');
}

export function describeTraining(summary: TrainingSummary, folder: string): string {
  const { kind, examples, labels, test, crossValidation } = summary;
  const parts = [`Saved ${kind} to ${folder}: ${examples} rows, labels ${plain(labels.join(', '))}`];
  if (test) parts.push(describeScores(test));
  if (crossValidation) {
    const named = [...crossValidation.folds.entries()].map(([index, fold]) => [index + 1, fold] as const);
    const rows = [...named, ['mean', crossValidation] as const].map(([name, { accuracy, macroF1 }]) => [
      name,
      percent(accuracy),
      percent(macroF1),
    ]);
    parts.push(table([['fold', 'accuracy', 'macro-F1'], ...rows]));
  }
  return parts.join('\n\n');
}
