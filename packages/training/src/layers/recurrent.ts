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
} from '@covtinet/tensor/graph';
import { paddingBias, type PaddedTexts } from '../length-groups.js';
import { fanIn, type Scope } from '../scope.js';
import { dense, projection } from './dense.js';
import { packLanes } from './lanes.js';

export interface Recurrence {
  units: number;
  bidirectional: boolean;
  /** How each direction's states become one vector: their largest values, or a learned weighted mean. */
  pooling: 'max' | 'attention';
}

/** An LSTM in one or both directions, pooled over the words: [texts, directions · units] for each group. */
export function recurAndPool(
  scope: Scope,
  groups: PaddedTexts[],
  { units, bidirectional, pooling }: Recurrence,
): Tensor[] {
  const lanes = scope.training ? packLanes(groups) : undefined;
  const pooled = (bidirectional ? ['forward', 'backward'] : ['forward']).map((direction) => {
    const [own, reverse] = [scope.child(direction), direction === 'backward'];
    const weights = {
      input: own.weight('input', [4 * units, widthOf(groups[0].features)], fanIn(units)),
      recurrent: own.weight('recurrent', [4 * units, units], fanIn(units)),
      bias: own.weight('bias', [4 * units], fanIn(units)),
    };
    const fused = ({ features, mask }: PaddedTexts): Tensor =>
      swapAxes(lstm(swapAxes(features), mask, weights, { reverse, trainable: false }));
    const states = lanes
      ? lanes.unpack(lstm(lanes.features, transpose(lanes.mask, [1, 0]), weights, { reverse }))
      : groups.map(fused);
    return groups.map(({ mask }, group) =>
      pooling === 'max'
        ? maxOverWords(states[group], mask)
        : attendOverWords(own.child('attention'), states[group], mask),
    );
  });
  return groups.map((_, group) =>
    concat(
      pooled.map((direction) => direction[group]),
      1,
    ),
  );
}

const swapAxes = (x: Tensor): Tensor => transpose(x, [1, 0, 2]);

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
