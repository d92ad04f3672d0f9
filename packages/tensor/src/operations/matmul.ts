import { broadcastShapes, requireShapes, sameShape } from '../shape.js';
import { node, type Tensor } from '../tensor.js';
import { asRows, reshape } from './layout.js';
import { sumTo } from './reductions.js';

/** Multiplies over the last two axes. The other axes must be equal, unless `b` is one matrix for all rows. */
export function matmul(a: Tensor, b: Tensor, { transposeA = false, transposeB = false } = {}): Tensor {
  const [rows, inner] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [innerB, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  const batch = a.shape.slice(0, -2);
  if (batch.length > 0 && b.shape.length === 2 && !transposeA) {
    return reshape(matmul(asRows(a), b, { transposeB }), [...batch, rows, columns]);
  }
  requireShapes(inner === innerB && sameShape(batch, b.shape.slice(0, -2)), 'multiply', a.shape, b.shape);
  return node({ type: 'matmul', transposeA, transposeB }, [a, b], [...batch, rows, columns], (dy) => [
    transposeA
      ? matmul(b, dy, { transposeA: transposeB, transposeB: true })
      : matmul(dy, b, { transposeB: !transposeB }),
    transposeB
      ? matmul(dy, a, { transposeA: true, transposeB: transposeA })
      : matmul(a, dy, { transposeA: !transposeA }),
  ]);
}

/** c + a · b for matrices, in one pass. `c` is broadcast. */
export function addProduct(c: Tensor, a: Tensor, b: Tensor, { transposeB = false } = {}): Tensor {
  // ONNX Runtime's WebGPU kernel aborts the process on a scalar.
  if (c.shape.length === 0) return addProduct(reshape(c, [1]), a, b, { transposeB });
  const product = matmul(a, b, { transposeB });
  const fit = product.shape.length === 2 && sameShape(broadcastShapes(c.shape, product.shape), product.shape);
  requireShapes(fit, 'add', c.shape, product.shape);
  return node({ type: 'addProduct', transposeB }, [c, a, b], product.shape, (dy) => [
    sumTo(dy, c.shape),
    ...product.backward!(dy, product),
  ]);
}
