import type { Metric } from '@covtinet/classifiers-core';
import { evaluate, type Testing } from '@covtinet/classify';
import { labelsOf, type Classifier, type RunControl } from '@covtinet/core';
import { poolScores, scoreInterval, type ClassificationScores } from '@covtinet/metrics';
import type { ErrorCase } from './results.js';
import { explainAnswers } from './steps/explain.js';
import { answerTo, labelInQuestion, surestErrors } from './surest-errors.js';

/** What a report says of one model. */
export interface Assessment {
  /** With folds, each is their mean. */
  scores: Record<Metric, { score: number; interval: [number, number] }>;
  folds: ClassificationScores[];
  /** Of all the folds' texts together. */
  pooled: ClassificationScores;
  errors: ErrorCase[];
}

/** Scores a model's held-out answers, and finds its surest errors. They are explained if `model` itself made them. */
export async function assessModel(
  model: Classifier,
  { by, parts }: Testing,
  control: RunControl = {},
): Promise<Assessment> {
  const { kind, labels, multiLabel } = model;
  const tested = parts.map(({ examples, predictions }) => ({
    expected: examples.map(labelsOf),
    predicted: [predictions.map(labelsOf)],
  }));
  const scoreOn = (metric: Metric): Assessment['scores'][Metric] => scoreInterval(tested, { metric });
  const folds = await Array.fromAsync(parts, ({ examples, predictions }) =>
    evaluate({ labels, multiLabel, predict: async () => predictions }, examples),
  );
  const mistakes = surestErrors(parts);
  const predictions = mistakes.map(({ fold, row }) => parts[fold].predictions[row]);
  const questions = mistakes.map((mistake, at) => ({
    text: mistake.text,
    label: labelInQuestion(mistake, predictions[at]),
  }));
  const explanations = by === 'itself' ? await explainAnswers(model, questions, control) : [];
  return {
    scores: { macroF1: scoreOn('macroF1'), microF1: scoreOn('microF1'), accuracy: scoreOn('accuracy') },
    folds,
    pooled: poolScores(folds),
    errors: mistakes.map((mistake, at) => {
      const { text, expected, label, fold } = mistake;
      const answer = { ...answerTo(mistake, kind, predictions[at]), explanation: explanations[at] };
      return { text, expected, label, run: { fold }, answers: [answer] };
    }),
  };
}
