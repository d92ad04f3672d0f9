import { concat, relu } from '@covtinet/tensor/graph';
import { convolveAndPool } from '@covtinet/training/scoring';
import { outputLayer, type Architecture } from './architecture.js';

/** Convolutions of several widths and a global max pool (Kim 2014). */
export const cnn: Architecture = (scope, groups, settings) => {
  const pooled = groups.map(({ features, mask }) =>
    convolveAndPool(scope.child('convolution'), features, mask, settings),
  );
  return outputLayer(scope, relu(concat(pooled, 0)), settings);
};
