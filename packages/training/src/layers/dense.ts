import { addProduct, asRows, layerNorm, reshape, widthOf, type Tensor } from '@covtinet/tensor/graph';
import { fanIn, ones, zeros, type Initializer, type Scope } from '../scope.js';

/** x · Wᵀ + b over the last axis. */
export function dense(scope: Scope, x: Tensor, outputs: number, initializer?: Initializer): Tensor {
  const weight = projection(scope, widthOf(x), outputs, initializer);
  const y = addProduct(scope.weight('bias', [outputs], zeros), asRows(x), weight, { transposeB: true });
  return reshape(y, x.shape.with(-1, outputs));
}

/** The matrix of a linear layer, [outputs, inputs] as in PyTorch. */
export function projection(
  scope: Scope,
  inputs: number,
  outputs: number,
  initializer = fanIn(inputs),
): Tensor {
  return scope.weight('weight', [outputs, inputs], initializer);
}

/** Layer normalisation with a learned gain and bias. */
export function normalizeLayer(scope: Scope, x: Tensor, epsilon?: number): Tensor {
  return layerNorm(
    x,
    scope.weight('weight', [widthOf(x)], ones),
    scope.weight('bias', [widthOf(x)], zeros),
    epsilon,
  );
}
