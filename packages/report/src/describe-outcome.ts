import { listed } from '@covtinet/core';
import type { StudyResults } from '@covtinet/experiments';
import { percent, sum } from './document.js';
import { isMultiLabel } from './sections/leaderboard.js';
import { metricName } from './wording.js';

function describeSaved(results: StudyResults): string[] {
  const {
    saved,
    metric,
    data: { folds },
  } = results;
  if (!saved) return [];
  const { refitted, test } = saved;
  const examples = saved.examples.toLocaleString('en');
  const source = refitted
    ? `was trained again after the choice, on ${examples} texts${folds.length > 1 ? ' from all the folds' : ': the training and validation texts'}`
    : `is the winner’s best run on validation data, which learnt from ${examples} texts`;
  const shown = [metric, metric === 'macroF1' ? 'accuracy' : 'macroF1'] as const;
  const score = test
    ? `On the test texts it has ${shown.map((one) => `${percent(test[one])}% ${metricName(one, isMultiLabel(results))}`).join(' and ')}.`
    : 'No text is left to test it on, so the folds’ mean is the estimate of its score.';
  return [`The saved model ${source}. ${score}`];
}

function describeUnscored({ data: { unscored } }: StudyResults): string[] {
  const { valid = [], test = [] } = unscored ?? {};
  const onlyValid = valid.filter((label) => !test.includes(label));
  return [
    test.length > 0 &&
      `No test text has the label ${listed(test)}. The models learn it, but its F1 of 0 means "not measured", and it counts in macro-F1 only where it is wrongly predicted.`,
    onlyValid.length > 0 &&
      `No validation text has the label ${listed(onlyValid)}, so finding it played no part in the choice of the winner.`,
  ].filter((sentence) => sentence !== false);
}

function describeLeaks({ data: { folds } }: StudyResults): string[] {
  const leaks = sum(folds.map((fold) => fold.leaks));
  return leaks > 0 ? [`${leaks} of the test texts are also training texts, which flatters the scores.`] : [];
}

/** What a reader must know beside the leaderboard: what the saved model is, and which labels have no score. */
export function describeOutcome(results: StudyResults): string[] {
  return [...describeSaved(results), ...describeUnscored(results), ...describeLeaks(results)];
}
