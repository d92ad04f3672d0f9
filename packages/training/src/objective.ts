import { chooseLabels, indexOfLargest, probabilities, type MultiLabelRule } from '@covtinet/core';
import { scoreClassification, scoreMultiLabel, tuneThresholds } from '@covtinet/metrics';
import { input, logSoftmax, multiply, pad, reshape, sum, type Feeds, type Tensor } from '@covtinet/tensor';

export interface Validation {
  /** Higher is better. */
  score: number;
  /** Settles ties of the score. */
  loss: number;
  /** The rule that gave the score, if a text may have several labels. */
  multiLabel?: MultiLabelRule;
}

/** What a network is trained towards, and how its checkpoints are compared. */
export interface Objective<Target> {
  /** The name of the validation score, for messages. */
  readonly scoreName: string;
  loss(logits: Tensor): Tensor;
  /**
   * The inputs of `loss`, for a batch's targets in the order of its logits. `whole` has those of all the
   * batches of one update, whose losses add up to their mean.
   */
  feeds(targets: readonly Target[], whole?: readonly Target[]): Feeds;
  validate(logits: readonly Float32Array[], targets: readonly Target[]): Validation;
}

/** The numbers of a text's labels. */
export type Labels = readonly number[];

/** A class is weighted by (1 / its share of the data) to this power. */
const WEIGHT_POWERS = { none: 0, sqrt: 0.5, balanced: 1 };
export type ClassWeighting = keyof typeof WEIGHT_POWERS;

export function classWeights(
  targets: readonly Labels[],
  classes: number,
  weighting: ClassWeighting,
): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const [target] of targets) counts[target]++;
  return counts.map((count) => (targets.length / (classes * Math.max(1, count))) ** WEIGHT_POWERS[weighting]);
}

const surprise = (probability: number): number => -Math.log(Math.max(probability, Number.MIN_VALUE));
const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;
const crossEntropy = (logits: Tensor): Tensor =>
  sum(multiply(logSoftmax(logits), input('targets', logits.shape)));

/** One class a text: weighted mean cross-entropy, validated by macro-F1. */
export function singleLabel(weights: readonly number[], smoothing = 0): Objective<Labels> {
  const classes = weights.length;
  return {
    scoreName: 'macro-F1',
    loss: crossEntropy,
    feeds(targets, whole = targets) {
      const total = whole.reduce((sofar, [target]) => sofar + weights[target], 0);
      const data = new Float32Array(targets.length * classes);
      targets.forEach(([target], row) => {
        const share = -weights[target] / total;
        data.fill((share * smoothing) / classes, row * classes, (row + 1) * classes);
        data[row * classes + target] += share * (1 - smoothing);
      });
      return { targets: { data, shape: [targets.length, classes] } };
    },
    validate: (logits, targets) => ({
      score: scoreClassification(
        targets.map(String),
        logits.map((row) => String(indexOfLargest(row))),
      ).macroF1,
      loss: mean(logits.map((row, index) => surprise(probabilities(row)[targets[index][0]]))),
    }),
  };
}

/** Any number of labels a text: mean binary cross-entropy, validated by micro-F1 at the best thresholds. */
export function multiLabel(classes: number, atLeastOne: boolean): Objective<Labels> {
  return {
    scoreName: 'micro-F1',
    // A sigmoid of z is the softmax of (z, 0).
    loss: (logits) => crossEntropy(pad(reshape(logits, [...logits.shape, 1]), 2, 0, 1)),
    feeds(targets, whole = targets) {
      const data = new Float32Array(targets.length * classes * 2);
      targets.forEach((target, row) => {
        for (let label = 0; label < classes; label++)
          data[2 * (row * classes + label) + Number(!target.includes(label))] = -1 / (whole.length * classes);
      });
      return { targets: { data, shape: [targets.length, classes, 2] } };
    },
    validate(logits, targets) {
      const scores = logits.map((row) => probabilities(row, true));
      const rule = { thresholds: tuneThresholds(scores, targets), atLeastOne };
      const { microF1 } = scoreMultiLabel(
        targets.map((target) => target.map(String)),
        scores.map((row) => chooseLabels(row, rule).map(String)),
        scores[0].map((_, label) => String(label)),
      );
      const losses = scores.flatMap((row, index) =>
        row.map((score, label) => surprise(targets[index].includes(label) ? score : 1 - score)),
      );
      return { score: microF1, loss: mean(losses), multiLabel: rule };
    },
  };
}
