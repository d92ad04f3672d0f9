import { add, concat, multiply, relu, reshape, softmax, split, type Tensor } from '@covtinet/tensor/graph';
import { convolveAndPool, dense, selfAttention } from '@covtinet/training/scoring';
import { outputLayer, type Architecture } from './architecture.js';

/** The attention-based CNN (CovTiNet, Eqs. 13 to 16). */
export const acnn: Architecture = (scope, groups, settings) => {
  const { kernels, filters } = settings;
  const pool = ({ features, mask }: (typeof groups)[number]): Tensor =>
    convolveAndPool(scope.child('convolution'), features, mask, { kernels, filters });
  const pooled = relu(concat(groups.map(pool), 0)); // [texts, kernels · filters]
  const [texts] = pooled.shape;

  // Attention over each kernel's filters. The weights are scaled to a mean of 1, to keep the features' size.
  const gated = split(
    pooled,
    1,
    kernels.map(() => filters),
  ).map((features, index) =>
    multiply(features, multiply(softmax(dense(scope.child(`gate.${index}`), features, filters)), filters)),
  );
  const perKernel = reshape(concat(gated, 1), [texts, kernels.length, filters]);
  const combined = reshape(add(perKernel, selfAttention(scope.child('attention'), perKernel)), pooled.shape);
  return outputLayer(scope, combined, settings);
};
