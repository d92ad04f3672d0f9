import type { Evaluation, TrainingSummary } from '@covtinet/classify';
import { percent, plain, table } from './terminal.js';

/** A list or confusion matrix of more labels fits no terminal. `--json` has it. */
const MOST_LABELS = 30;

export function describeAbstention({
  inScope,
  outOfScope,
  accuracy,
}: NonNullable<Evaluation['abstention']>): string {
  const share = ({ examples, declined }: typeof inScope): string =>
    `${percent(declined / examples)} of ${examples}`;
  const others = outOfScope.examples > 0 ? `, and ${share(outOfScope)} out of scope` : '';
  return `Declined ${share(inScope)} texts in scope${others}. Accuracy on the others in scope: ${percent(accuracy)}`;
}

export function describeScores(scores: Evaluation): string {
  const { examples, accuracy, macroF1, weightedF1, labels, perLabel, confusion } = scores;
  const tested = labels.filter((label) => perLabel[label].support > 0);
  const listed =
    labels.length <= MOST_LABELS
      ? labels
      : tested.sort((a, b) => perLabel[a].f1 - perLabel[b].f1).slice(0, MOST_LABELS);
  const rows = listed.map((label) => {
    const { precision, recall, f1, support } = perLabel[label];
    return [label, percent(precision), percent(recall), percent(f1), support];
  });
  const perLabelTable = table([['label', 'precision', 'recall', 'F1', 'examples'], ...rows]);
  const headline = scores.multiLabel
    ? `Micro-F1 ${percent(scores.microF1)}, macro-F1 ${percent(macroF1)}, exact matches ${percent(accuracy)}`
    : `Accuracy ${percent(accuracy)}, macro-F1 ${percent(macroF1)}, weighted F1 ${percent(weightedF1)}`;
  const summary = [
    `${headline} on ${examples} examples`,
    `Calibration error ${scores.calibrationError.toFixed(3)}`,
  ];
  if (scores.abstention) summary.push(describeAbstention(scores.abstention));
  const parts = [summary.join('\n'), perLabelTable];
  if (listed.length < labels.length)
    parts.push(
      `Those are the ${listed.length} of ${labels.length} labels with the lowest F1. --json and --report have all.`,
    );
  if (!scores.multiLabel && labels.length <= MOST_LABELS)
    parts.push(
      table([['true \\ predicted', ...labels], ...confusion.map((row, index) => [labels[index], ...row])]),
    );
  return parts.join('\n\n');
}

export function describeTraining(summary: TrainingSummary, folder: string): string {
  const { kind, kept, labels, test, crossValidation } = summary;
  const more = labels.length > MOST_LABELS ? ` and ${labels.length - MOST_LABELS} more` : '';
  const parts = [
    `Saved ${kind} to ${folder}: ${kept} rows, labels ${plain(labels.slice(0, MOST_LABELS).join(', '))}${more}`,
  ];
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
