// Layers whose bias some families leave out.
import { constant, layerNorm, matmul, widthOf, type Tensor } from '@covtinet/tensor/graph';
import { dense, normalizeLayer, projection, type Scope } from '@covtinet/training/scoring';
import type { EncoderConfig } from './config.js';

export function linear(
  scope: Scope,
  x: Tensor,
  outputs: number,
  hasBias: boolean,
  initializer?: Parameters<typeof dense>[3],
): Tensor {
  if (hasBias) return dense(scope, x, outputs, initializer);
  return matmul(x, projection(scope, widthOf(x), outputs, initializer), { transposeB: true });
}

export function normalize(scope: Scope, x: Tensor, { biases, epsilon }: EncoderConfig): Tensor {
  if (biases.norm) return normalizeLayer(scope, x, epsilon);
  const gain = scope.weight('weight', [widthOf(x)], () => 1);
  return layerNorm(x, gain, constant(new Float32Array(widthOf(x))), epsilon);
}
