import { indexOfLargest } from './arrays.js';
import type { Prediction } from './classifier.js';

/** How a multi-label model turns probabilities into labels. */
export interface MultiLabelRule {
  /** For each label, the least probability at which it applies. */
  thresholds: number[];
  /** Whether the likeliest label applies when no other does. */
  atLeastOne: boolean;
}

/** The numbers of the labels that apply. */
export function chooseLabels(
  scores: ArrayLike<number>,
  { thresholds, atLeastOne }: MultiLabelRule,
): number[] {
  const chosen = [...thresholds.keys()].filter((label) => scores[label] >= thresholds[label]);
  return chosen.length === 0 && atLeastOne ? [indexOfLargest(scores)] : chosen;
}

export function predictionOf(
  scores: ArrayLike<number>,
  { labels, multiLabel }: { labels: readonly string[]; multiLabel?: MultiLabelRule },
): Prediction {
  return {
    label: labels[indexOfLargest(scores)],
    ...(multiLabel && { labels: chooseLabels(scores, multiLabel).map((label) => labels[label]) }),
    scores: Object.fromEntries(labels.map((label, column) => [label, scores[column]])),
  };
}

/** Softmax, or with `multiLabel` a sigmoid for each label. */
export function probabilities(logits: ArrayLike<number>, multiLabel = false): number[] {
  if (multiLabel) return Array.from(logits, (logit) => 1 / (1 + Math.exp(-logit)));
  const top = logits[indexOfLargest(logits)];
  const odds = Array.from(logits, (logit) => Math.exp(logit - top));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((value) => value / total);
}
