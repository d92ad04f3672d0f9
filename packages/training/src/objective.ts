import { indexOfLargest } from '@covtinet/core';
import { scoreClassification } from '@covtinet/metrics';
import { input, logSoftmax, multiply, sum, type Feeds, type Tensor } from '@covtinet/tensor';

export interface Validation {
  /** Higher is better. */
  score: number;
  /** Settles ties of the score. */
  loss: number;
}

/** What a network is trained towards, and how its checkpoints are compared. */
export interface Objective<Target> {
  /** The name of the validation score, for messages. */
  readonly scoreName: string;
  loss(logits: Tensor): Tensor;
  /** The inputs of `loss`, for a batch's targets in the order of its logits. */
  feeds(targets: readonly Target[]): Feeds;
  validate(logits: readonly Float32Array[], targets: readonly Target[]): Validation;
}

/** A class is weighted by (1 / its share of the data) to this power. */
const WEIGHT_POWERS = { none: 0, sqrt: 0.5, balanced: 1 };
export type ClassWeighting = keyof typeof WEIGHT_POWERS;

export function classWeights(
  targets: readonly number[],
  classes: number,
  weighting: ClassWeighting,
): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const target of targets) counts[target]++;
  return counts.map((count) => (targets.length / (classes * Math.max(1, count))) ** WEIGHT_POWERS[weighting]);
}

export function probabilities(logits: Float32Array): number[] {
  const top = logits[indexOfLargest(logits)];
  const odds = Array.from(logits, (logit) => Math.exp(logit - top));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((value) => value / total);
}

/** One class a text: weighted mean cross-entropy, validated by macro-F1. */
export function singleLabel(weights: readonly number[], smoothing = 0): Objective<number> {
  const classes = weights.length;
  return {
    scoreName: 'macro-F1',
    loss: (logits) => sum(multiply(logSoftmax(logits), input('targets', logits.shape))),
    feeds(targets) {
      const total = targets.reduce((sofar, target) => sofar + weights[target], 0);
      const data = new Float32Array(targets.length * classes);
      targets.forEach((target, row) => {
        const share = -weights[target] / total;
        data.fill((share * smoothing) / classes, row * classes, (row + 1) * classes);
        data[row * classes + target] += share * (1 - smoothing);
      });
      return { targets: { data, shape: [targets.length, classes] } };
    },
    validate(logits, targets) {
      const { macroF1 } = scoreClassification(
        targets.map(String),
        logits.map((row) => String(indexOfLargest(row))),
      );
      const surprise = (row: Float32Array, index: number): number =>
        -Math.log(Math.max(probabilities(row)[targets[index]], Number.MIN_VALUE));
      return { score: macroF1, loss: logits.map(surprise).reduce((a, b) => a + b) / targets.length };
    },
  };
}
