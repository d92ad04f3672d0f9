import { node, type Tensor } from '../tensor.js';
import { add, divide, exp, multiply, subtract } from './elementwise.js';
import { withGradient } from './leaves.js';

/** 1 where x > 0, else 0. */
function isPositive(x: Tensor): Tensor {
  return node({ type: 'isPositive' }, [x], x.shape, () => []);
}

export function relu(x: Tensor): Tensor {
  return node({ type: 'relu' }, [x], x.shape, (dy, y) => [multiply(dy, isPositive(y))]);
}

export function tanh(x: Tensor): Tensor {
  return node({ type: 'tanh' }, [x], x.shape, (dy, y) => [
    multiply(dy, add(multiply(multiply(y, y), -1), 1)),
  ]);
}

export function sigmoid(x: Tensor): Tensor {
  return node({ type: 'sigmoid' }, [x], x.shape, (dy, y) => [multiply(dy, subtract(y, multiply(y, y)))]);
}

/** x · Φ(x), with Φ the normal distribution function. Its slope is Φ(x) + x · φ(x). */
export function gelu(x: Tensor): Tensor {
  // ONNX Runtime fuses these steps, in this order, where no gradient needs their parts.
  const scaled = divide(x, Math.SQRT2);
  const twicePhi = add(node({ type: 'erf' }, [scaled], x.shape), 1);
  return withGradient(multiply(multiply(x, twicePhi), 0.5), [x], (dy) => {
    const density = exp(multiply(multiply(x, x), -0.5));
    const slope = add(multiply(twicePhi, 0.5), multiply(multiply(x, density), 1 / Math.sqrt(2 * Math.PI)));
    return [multiply(dy, slope)];
  });
}

/** GELU as BERT's first code computes it: ½x · (1 + tanh(√(2/π) · (x + 0.044715x³))). */
export function geluTanh(x: Tensor): Tensor {
  const root = Math.sqrt(2 / Math.PI);
  const inner = multiply(x, add(multiply(multiply(x, x), 0.044715 * root), root));
  return multiply(multiply(x, add(tanh(inner), 1)), 0.5);
}
