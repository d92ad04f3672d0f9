// What sentence-transformers does after the encoder: pooling, then any dense layers and normalisation.
import {
  add,
  concat,
  divide,
  gelu,
  max,
  multiply,
  relu,
  reshape,
  sigmoid,
  sqrt,
  sum,
  tanh,
  type Tensor,
} from '@covtinet/tensor/graph';
import { paddingBias, type Scope } from '@covtinet/training/scoring';
import { encode, type EncoderPlan } from '../encoder/encoder.js';
import { linear } from '../encoder/linear.js';
import { meanOverTokens, type TokenLayout } from '../encoder/token-layout.js';

/** Applies `pool` to the [texts, length, width] states and [texts, length, 1] mask of each group. */
const byGroup =
  (pool: (states: Tensor, mask: Tensor) => Tensor) =>
  ({ groups, collectTexts }: TokenLayout, x: Tensor): Tensor =>
    collectTexts(groups.map(({ mask, spread }) => pool(spread(x), reshape(mask, [...mask.shape, 1]))));

/** [tokens, width] → [texts, width], in the order in which sentence-transformers joins them. */
export const POOLINGS = {
  cls: (layout: TokenLayout, x: Tensor) => layout.firsts(x),
  max: byGroup((states, mask) => max(add(states, paddingBias(mask)), 1)),
  mean: meanOverTokens,
  mean_sqrt_len_tokens: byGroup((states, mask) =>
    divide(sum(multiply(states, mask), [1]), sqrt(sum(mask, [1]))),
  ),
};

/** By PyTorch's class names. */
export const ACTIVATIONS = {
  Identity: (x: Tensor) => x,
  Tanh: tanh,
  ReLU: relu,
  GELU: gelu,
  Sigmoid: sigmoid,
};

export type SentenceStep =
  | { type: 'Normalize' }
  | { type: 'Dense'; name: string; outputs: number; hasBias: boolean; activation: keyof typeof ACTIVATIONS };

export interface SentenceModules {
  pooling: (keyof typeof POOLINGS)[];
  steps: SentenceStep[];
}

/** [texts, size] */
export function sentenceVectors(
  scope: Scope,
  plan: EncoderPlan,
  { pooling, steps }: SentenceModules,
): Tensor {
  const states = encode(scope, plan);
  let x = concat(
    pooling.map((mode) => POOLINGS[mode](plan.layout, states)),
    1,
  );
  for (const step of steps) {
    x =
      step.type === 'Dense'
        ? ACTIVATIONS[step.activation](linear(scope.child(step.name), x, step.outputs, step.hasBias))
        : divide(x, sqrt(add(sum(multiply(x, x), [1]), 1e-24)));
  }
  return x;
}
