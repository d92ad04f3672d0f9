import type { Answered } from '@covtinet/classify';
import { indexOfLargest, labelsOf, type Prediction } from '@covtinet/core';
import type { ErrorCase } from './results.js';

const ERRORS = 10;

/** An error, and where its text lies. */
export interface Mistake extends Pick<ErrorCase, 'text' | 'expected' | 'label'> {
  fold: number;
  row: number;
}

/** The errors that a model was surest of. Where several labels may apply, a text counts by its worst label. */
export function surestErrors(folds: readonly Answered[]): Mistake[] {
  const mistakes = folds.flatMap(({ examples, predictions }, fold) =>
    examples.flatMap((example, row) => {
      const { label, labels, scores } = predictions[row];
      const expected = new Set(labelsOf(example));
      const wrong = labels
        ? [...expected.symmetricDifference(new Set(labels))]
        : expected.has(label)
          ? []
          : [label];
      if (wrong.length === 0) return [];
      const gaps = wrong.map((one) => Math.abs(scores[one] - Number(expected.has(one))));
      const worst = indexOfLargest(gaps);
      const mistake = {
        text: example.text,
        expected: [...expected],
        label: labels && wrong[worst],
        fold,
        row,
      };
      return [{ mistake, gap: gaps[worst] }];
    }),
  );
  return mistakes
    .sort((a, b) => b.gap - a.gap)
    .slice(0, ERRORS)
    .map(({ mistake }) => mistake);
}

/** The label whose probability is shown and explained. */
export const labelInQuestion = (mistake: Mistake, prediction: Prediction): string =>
  mistake.label ?? prediction.label;

export function answerTo(
  mistake: Mistake,
  model: string,
  prediction: Prediction,
): ErrorCase['answers'][number] {
  return {
    model,
    labels: [...labelsOf(prediction)],
    confidence: prediction.scores[labelInQuestion(mistake, prediction)],
  };
}
