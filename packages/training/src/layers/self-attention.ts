import { add, matmul, multiply, reshape, softmax, widthOf, type Tensor } from '@covtinet/tensor/graph';
import { paddingBias } from '../length-groups.js';
import type { Scope } from '../scope.js';
import { projection } from './dense.js';

export interface AttentionOptions {
  /** [texts, length]: 1 at words, 0 at padding. */
  mask?: Tensor;
  /** Computes x · matrixᵀ, for callers that know a cheaper way than the plain product. */
  project?: (matrix: Tensor) => Tensor;
}

/**
 * One head of scaled dot-product self-attention: softmax(Q·Kᵀ / √width) · V, for x of [texts, length, width].
 * Q·Kᵀ = x·(Wqᵀ·Wk)·xᵀ, so the keys are x itself and one projection of three is saved.
 */
export function selfAttention(scope: Scope, x: Tensor, { mask, project }: AttentionOptions = {}): Tensor {
  const width = widthOf(x);
  const [query, key, value] = ['query', 'key', 'value'].map((name) =>
    projection(scope.child(name), width, width),
  );
  const folded = scope.once('folded', () =>
    multiply(matmul(key, query, { transposeA: true }), width ** -0.5),
  );
  project ??= (matrix) => matmul(x, matrix, { transposeB: true });
  const scores = matmul(project(folded), x, { transposeB: true }); // [texts, length, length]
  const masked = mask ? add(scores, reshape(paddingBias(mask), [mask.shape[0], 1, mask.shape[1]])) : scores;
  return matmul(softmax(masked), project(value));
}
