// BERT-BiLSTM's second stage: an attentive LSTM over the encoder's token states, joined by lexicon counts.
import {
  add,
  concat,
  input,
  log,
  multiply,
  sigmoid,
  softmax,
  subtract,
  type Tensor,
} from '@covtinet/tensor/graph';
import { dense, recurAndPool, type Scope } from '@covtinet/training/scoring';
import { LEXICON_FEATURES } from '@covtinet/tweet-normalizer';
import type { RecurrentStage } from '../options.js';
import type { TokenLayout } from './token-layout.js';

/** [texts, classes], from [tokens, width]. */
export function recurrentLogits(
  root: Scope,
  layout: TokenLayout,
  states: Tensor,
  classes: number,
  stage: RecurrentStage,
): Tensor {
  const scope = root.child('recurrent');
  const form = {
    units: stage.units,
    bidirectional: stage.recurrent === 'bilstm',
    pooling: 'attention',
  } as const;
  const dropped = scope.dropout('states', states, stage.dropout);
  const groups = layout.groups.map(({ spread, mask }) => ({ features: spread(dropped), mask }));
  const pooled = layout.collectTexts(recurAndPool(scope.child('lstm'), groups, form));
  const features = [scope.dropout('pooled', pooled, stage.dropout)];
  if (stage.lexicon) features.push(log(add(input('lexicon', [pooled.shape[0], LEXICON_FEATURES.length]), 1)));
  return dense(scope.child('output'), concat(features, 1), classes);
}

/** The logits whose probabilities are the mean of those of `a` and `b`. */
export function averageLogits(a: Tensor, b: Tensor, multiLabel: boolean): Tensor {
  const logOfSum = (probability: (logits: Tensor) => Tensor): Tensor =>
    log(add(add(probability(a), probability(b)), 1e-30));
  return multiLabel
    ? subtract(
        logOfSum(sigmoid),
        logOfSum((logits) => sigmoid(multiply(logits, -1))),
      )
    : logOfSum(softmax);
}
