import {
  add,
  asRows,
  concat,
  lstm,
  matmul,
  max,
  reshape,
  softmax,
  tanh,
  transpose,
  widthOf,
  type Tensor,
} from '@covtinet/tensor';
import { paddingBias } from '../length-groups.js';
import { fanIn, type Scope } from '../scope.js';
import { dense, projection } from './dense.js';

export interface Recurrence {
  units: number;
  bidirectional: boolean;
  /** How each direction's states become one vector: their largest values, or a learned weighted mean. */
  pooling: 'max' | 'attention';
}

/** An LSTM in one or both directions, pooled over the words: [texts, length, width] → [texts, directions · units]. */
export function recurAndPool(
  scope: Scope,
  x: Tensor,
  mask: Tensor,
  { units, bidirectional, pooling }: Recurrence,
): Tensor {
  const byTime = transpose(x, [1, 0, 2]);
  const pooled = (bidirectional ? ['forward', 'backward'] : ['forward']).map((direction) => {
    const own = scope.child(direction);
    const weights = {
      input: own.weight('input', [4 * units, widthOf(x)], fanIn(units)),
      recurrent: own.weight('recurrent', [4 * units, units], fanIn(units)),
      bias: own.weight('bias', [4 * units], fanIn(units)),
    };
    const states = transpose(
      lstm(byTime, mask, weights, { reverse: direction === 'backward', trainable: scope.training }),
      [1, 0, 2],
    );
    return pooling === 'max'
      ? maxOverWords(states, mask)
      : attendOverWords(own.child('attention'), states, mask);
  });
  return concat(pooled, 1);
}

/** [texts, length, width] → [texts, width] */
export function maxOverWords(x: Tensor, mask: Tensor): Tensor {
  return asRows(max(add(x, reshape(paddingBias(mask), [...mask.shape, 1])), 1));
}

/** Σ softmax(v · tanh(W·h + b)) · h over the words (Yang et al. 2016). */
function attendOverWords(scope: Scope, states: Tensor, mask: Tensor): Tensor {
  const [[texts, length], width] = [mask.shape, widthOf(states)];
  const keys = tanh(dense(scope.child('key'), states, width));
  const scores = reshape(
    matmul(keys, projection(scope.child('query'), width, 1), { transposeB: true }),
    mask.shape,
  );
  return asRows(matmul(reshape(softmax(add(scores, paddingBias(mask))), [texts, 1, length]), states));
}
