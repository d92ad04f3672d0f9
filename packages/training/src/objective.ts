import { METRIC_NAMES, scoreOn, thresholdsFor, type Metric } from '@covtinet/classifiers-core';
import { probabilities } from '@covtinet/core';
import {
  input,
  logSoftmax,
  multiply,
  pad,
  reshape,
  sum,
  type Feeds,
  type Tensor,
} from '@covtinet/tensor/graph';

export interface Validation {
  /** Higher is better. */
  score: number;
  /** Settles ties of the score. */
  loss: number;
}

/** What a network is trained towards, and how its checkpoints are compared. */
export interface Objective<Wanted> {
  /** The name of the validation score, for messages. */
  readonly scoreName: string;
  loss(logits: Tensor): Tensor;
  /**
   * The inputs of `loss`, for a batch's targets in the order of its logits. `whole` has those of all the
   * batches of one update, whose losses add up to their mean.
   */
  feeds(targets: readonly Wanted[], whole?: readonly Wanted[]): Feeds;
  validate(logits: readonly Float32Array[], targets: readonly Wanted[]): Validation;
}

interface FullTarget {
  /** The numbers of the text's labels. */
  labels: readonly number[];
  weight: number;
  /** Each label's probability, which is learnt in place of `labels`. */
  soft?: readonly number[];
}

/** The numbers of a text's labels, alone or with more. */
export type Target = readonly number[] | FullTarget;

const inFull = (target: Target): FullTarget => ('labels' in target ? target : { labels: target, weight: 1 });
const shareOf = ({ labels, soft }: FullTarget, label: number): number =>
  soft?.[label] ?? Number(labels.includes(label));
const surprise = (probability: number): number => -Math.log(Math.max(probability, Number.MIN_VALUE));
const total = (values: number[]): number => values.reduce((a, b) => a + b);
const crossEntropy = (logits: Tensor): Tensor =>
  sum(multiply(logSoftmax(logits), input('targets', logits.shape)));

/** One class a text: weighted mean cross-entropy. `classWeights` has one for each class. */
export function singleLabel(
  classWeights: readonly number[],
  smoothing = 0,
  metric: Metric = 'macroF1',
): Objective<Target> {
  const classes = classWeights.length;
  const weightOf = ({ labels, weight }: FullTarget): number => weight * classWeights[labels[0]];
  return {
    scoreName: METRIC_NAMES[metric],
    loss: crossEntropy,
    feeds(targets, whole = targets) {
      const allWeight = total(whole.map(inFull).map(weightOf));
      const data = new Float32Array(targets.length * classes);
      targets.map(inFull).forEach((target, row) => {
        const scale = -weightOf(target) / allWeight;
        for (let label = 0; label < classes; label++)
          data[row * classes + label] =
            scale * (smoothing / classes + (1 - smoothing) * shareOf(target, label));
      });
      return { targets: { data, shape: [targets.length, classes] } };
    },
    validate(logits, targets) {
      const found = logits.map((row) => probabilities(row));
      const labels = targets.map((target) => inFull(target).labels);
      const loss = total(found.map((row, text) => surprise(row[labels[text][0]]))) / found.length;
      return { score: scoreOn(metric, found, labels), loss };
    },
  };
}

/** Any number of labels a text: weighted mean binary cross-entropy, validated at the best thresholds. */
export function multiLabel(
  classes: number,
  atLeastOne: boolean,
  smoothing = 0,
  metric: Metric = 'microF1',
): Objective<Target> {
  return {
    scoreName: METRIC_NAMES[metric],
    // A sigmoid of z is the softmax of (z, 0).
    loss: (logits) => crossEntropy(pad(reshape(logits, [...logits.shape, 1]), 2, 0, 1)),
    feeds(targets, whole = targets) {
      const allWeight = total(whole.map((target) => inFull(target).weight));
      const data = new Float32Array(targets.length * classes * 2);
      targets.map(inFull).forEach((target, row) => {
        const scale = -target.weight / (allWeight * classes);
        for (let label = 0; label < classes; label++) {
          const yes = smoothing / 2 + (1 - smoothing) * shareOf(target, label);
          data.set([scale * yes, scale * (1 - yes)], 2 * (row * classes + label));
        }
      });
      return { targets: { data, shape: [targets.length, classes, 2] } };
    },
    validate(logits, targets) {
      const found = logits.map((row) => probabilities(row, true));
      const labels = targets.map((target) => inFull(target).labels);
      const rule = { thresholds: thresholdsFor(metric, found, labels), atLeastOne };
      const losses = found.flatMap((row, text) =>
        row.map((yes, label) => surprise(labels[text].includes(label) ? yes : 1 - yes)),
      );
      return { score: scoreOn(metric, found, labels, rule), loss: total(losses) / losses.length };
    },
  };
}
