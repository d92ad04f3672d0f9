import { node, widthOf, type Tensor } from '../tensor.js';
import { exp, multiply, subtract } from './elementwise.js';
import { reshape } from './layout.js';
import { matmul } from './matmul.js';
import { sum, sumTo } from './reductions.js';

/** Over the last axis. */
export function softmax(x: Tensor): Tensor {
  return node({ type: 'softmax' }, [x], x.shape, (dy, y) => [
    multiply(subtract(dy, sum(multiply(dy, y), [-1])), y),
  ]);
}

/** Over the last axis. */
export function logSoftmax(x: Tensor): Tensor {
  return node({ type: 'logSoftmax' }, [x], x.shape, (dy, y) => [
    subtract(dy, multiply(exp(y), sum(dy, [-1]))),
  ]);
}

/** gain · x̂ + bias, where x̂ = (x − mean) / √(variance + epsilon) over the last axis. */
export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon = 1e-5): Tensor {
  const width = widthOf(x);
  return node({ type: 'layerNorm', epsilon }, [x, gain, bias], x.shape, (dy) => {
    const standardized = node({ type: 'standardized', epsilon }, [x], x.shape);
    const inverseDeviation = node({ type: 'inverseDeviation', epsilon }, [x], x.shape.with(-1, 1));
    // With d = dy · gain: dx = (d − mean(d) − x̂ · mean(d · x̂)) / deviation.
    const meanWithGain = (z: Tensor): Tensor => matmul(z, reshape(multiply(gain, 1 / width), [width, 1]));
    const aligned = multiply(dy, standardized);
    const centred = subtract(multiply(dy, gain), meanWithGain(dy));
    return [
      multiply(subtract(centred, multiply(standardized, meanWithGain(aligned))), inverseDeviation),
      sumTo(aligned, gain.shape),
      sumTo(dy, bias.shape),
    ];
  });
}
