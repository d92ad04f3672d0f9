import { relu } from '@covtinet/tensor/graph';
import { WordStrip } from '@covtinet/training/scoring';
import { outputLayer, type Architecture } from './architecture.js';

/** A stack of `depth` convolutions and a global max pool. */
export const dcnn: Architecture = (scope, groups, settings) => {
  const strip = new WordStrip(groups);
  let x = strip.features; // [rows, width]
  for (let layer = 0; layer < settings.depth; layer++)
    x = relu(strip.convolve(scope.child(`convolution.${layer}`), x, settings.filters));
  return outputLayer(scope, strip.max(x), settings);
};
