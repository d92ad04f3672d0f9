import type { Classifier, Prediction, RunControl } from '@covtinet/core';

/** All that is asked of a model. */
export type Predictor<Label extends string = string> = Pick<
  Classifier<Label>,
  'labels' | 'multiLabel' | 'digest'
> & {
  predict(texts: readonly string[], control?: RunControl): Promise<Prediction<Label>[]>;
};

/** A vote may give exactly 0. */
const LEAST_PROBABILITY = 1e-15;

const logOf = (probability: number): number => Math.log(Math.max(probability, LEAST_PROBABILITY));

/** ln(p / (1 − p)), which goes on moving where a probability has all but reached 1. */
export function logOdds({ scores, labels }: Prediction, label: string): number {
  return (
    logOf(scores[label]) - logOf(labels || scores[label] < 0.5 ? 1 - scores[label] : othersOf(scores, label))
  );
}

/** Near 1, the sum of the others keeps the digits that a subtraction loses. */
function othersOf(scores: Prediction['scores'], label: string): number {
  return Object.entries(scores).reduce((total, [name, score]) => (name === label ? total : total + score), 0);
}
