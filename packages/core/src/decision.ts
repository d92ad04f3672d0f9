import { z } from 'zod';
import { indexOfLargest } from './arrays.js';
import { InputError } from './errors.js';
import type { RunControl } from './progress.js';

/** How a multi-label model turns probabilities into labels. */
export interface MultiLabelRule {
  /** For each label, the least probability at which it applies. */
  thresholds: number[];
  /** Whether the likeliest label applies when no other does. */
  atLeastOne: boolean;
}

export interface Prediction<Label extends string = string> {
  /** The likeliest label. */
  label: Label;
  /** From a multi-label model: all the labels that apply. */
  labels?: Label[];
  /** Label → probability. */
  scores: Record<Label, number>;
  /** The share of held-out training texts that the model finds stranger than this one, if any were held out. */
  familiarity?: number;
  /** With `top`, the likeliest labels, in order. */
  top?: { label: Label; score: number }[];
}

/** Under `abstain`, a text that is declined has a null `label`, and no `labels`. */
export type OpenPrediction<Label extends string = string> = Omit<Prediction<Label>, 'label'> & {
  label: Label | null;
};

export const predictOptions = z.strictObject({
  top: z.int().min(1).optional().describe('also list this many of the likeliest labels'),
  abstain: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('decline texts of a lower familiarity: about this share of texts like the training ones'),
});

export type PredictOptions = z.input<typeof predictOptions> & RunControl;

/** The numbers of the labels that apply. */
export function chooseLabels(
  scores: ArrayLike<number>,
  { thresholds, atLeastOne }: MultiLabelRule,
): number[] {
  const chosen = [...thresholds.keys()].filter((label) => scores[label] >= thresholds[label]);
  return chosen.length === 0 && atLeastOne ? [indexOfLargest(scores)] : chosen;
}

/** Copying an object of the right shape is several times as fast as building one. */
const blankScores = new WeakMap<readonly string[], Record<string, number>>();

function scoresByLabel(scores: ArrayLike<number>, labels: readonly string[]): Record<string, number> {
  if (!blankScores.has(labels))
    blankScores.set(labels, Object.fromEntries(labels.map((label) => [label, NaN])));
  const named = { ...blankScores.get(labels) };
  for (let column = 0; column < labels.length; column++) named[labels[column]] = scores[column];
  return named;
}

export function predictionOf(
  scores: ArrayLike<number>,
  { labels, multiLabel }: { labels: readonly string[]; multiLabel?: MultiLabelRule },
  familiarity?: number,
): Prediction {
  const prediction: Prediction = {
    label: labels[indexOfLargest(scores)],
    ...(multiLabel && { labels: chooseLabels(scores, multiLabel).map((label) => labels[label]) }),
    scores: scoresByLabel(scores, labels),
  };
  if (familiarity !== undefined) prediction.familiarity = familiarity;
  return prediction;
}

/** Applies `top` and `abstain` to a prediction. */
export function refinePrediction(
  prediction: Prediction,
  { top, abstain }: z.output<typeof predictOptions>,
): OpenPrediction {
  if (top !== undefined) {
    const ranked = Object.entries(prediction.scores).sort(([, a], [, b]) => b - a);
    prediction.top = ranked.slice(0, top).map(([label, score]) => ({ label, score }));
  }
  if (abstain === undefined) return prediction;
  if (prediction.familiarity === undefined)
    throw new InputError('bad-option', 'This model has no familiarity to `abstain` by.', {
      remedy: 'Train it again, with validation examples if it is a network.',
    });
  if (prediction.familiarity >= abstain) return prediction;
  return { ...prediction, label: null, ...(prediction.labels && { labels: [] }) };
}

/** Softmax, or with `multiLabel` a sigmoid for each label. */
export function probabilities(logits: ArrayLike<number>, multiLabel = false): number[] {
  const top = multiLabel ? 0 : logits[indexOfLargest(logits)];
  const shares = new Array<number>(logits.length);
  let total = 0;
  for (let label = 0; label < logits.length; label++) {
    shares[label] = multiLabel ? 1 / (1 + Math.exp(-logits[label])) : Math.exp(logits[label] - top);
    total += shares[label];
  }
  if (!multiLabel) for (let label = 0; label < shares.length; label++) shares[label] /= total;
  return shares;
}
