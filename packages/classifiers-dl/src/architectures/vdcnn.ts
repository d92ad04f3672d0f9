import { add, relu, type Tensor } from '@covtinet/tensor/graph';
import { WordStrip, type Scope } from '@covtinet/training/scoring';
import { outputLayer, type Architecture } from './architecture.js';

/** A convolution, then `depth` residual blocks of two with batch normalisation (Conneau et al. 2017). */
export const vdcnn: Architecture = (scope, groups, settings) => {
  const { filters, depth } = settings;
  const strip = new WordStrip(groups);
  const layer = (own: Scope, x: Tensor): Tensor =>
    strip.normalize(own.child('norm'), strip.convolve(own.child('convolution'), x, filters, { bias: false }));
  let x = strip.convolve(scope.child('stem'), strip.features, filters); // [rows, filters]
  for (let index = 0; index < depth; index++) {
    const block = scope.child(`block.${index}`);
    x = relu(add(x, layer(block.child('1'), relu(layer(block.child('0'), x)))));
  }
  return outputLayer(scope, strip.max(x), settings);
};
