// Long short-term memory, with PyTorch's order of gates:
//   i, f, g, o = σ, σ, tanh, σ of (x·Wᵀ + b + h·Uᵀ);   c′ = f·c + i·g;   h′ = o·tanh(c′)
import { node, widthOf, type Tensor } from '../tensor.js';
import { sigmoid, tanh } from './activations.js';
import { add, multiply, subtract } from './elementwise.js';
import { asRows, concat, pad, reshape, slice, split, transpose } from './layout.js';
import { constant, withGradient } from './leaves.js';
import { addProduct, matmul } from './matmul.js';
import { broadcast } from './reductions.js';
import { scan } from './scan.js';

export interface LstmWeights {
  /** W: [4 · units, width] */
  input: Tensor;
  /** U: [4 · units, units] */
  recurrent: Tensor;
  /** b: [4 · units] */
  bias: Tensor;
}

const quarters = (x: Tensor): Tensor[] => split(x, -1, Array<number>(4).fill(widthOf(x) / 4));
const zeros = (shape: Tensor['shape']): Tensor => broadcast(constant(Float32Array.of(0), []), shape);

/**
 * The state h after each word of x: [length, texts, width] → [length, texts, units]. `mask` is [texts, length].
 * At padding the state is zero. Only the `trainable` form has a gradient, or may have words after padding.
 */
export function lstm(
  x: Tensor,
  mask: Tensor,
  weights: LstmWeights,
  { reverse = false, trainable = true } = {},
): Tensor {
  const [length, texts] = x.shape;
  const units = widthOf(weights.recurrent);
  if (!trainable)
    return node(
      { type: 'lstm', reverse },
      [x, mask, weights.input, weights.recurrent, weights.bias],
      [length, texts, units],
    );

  // Shutting every gate at padding keeps the state zero there, so the loop needs no mask.
  // That and the bias are two more columns of x, which spares two passes over the gates.
  const present = reshape(transpose(mask, [1, 0]), [length, texts, 1]);
  const shut = constant(new Float32Array(4 * units).fill(1e9), [4 * units, 1]);
  const projected = matmul(
    concat([x, present, subtract(present, 1)], 2),
    concat([weights.input, reshape(weights.bias, [4 * units, 1]), shut], 1),
    { transposeB: true },
  );
  return recur(projected, weights.recurrent, reverse);
}

function recur(inputs: Tensor, recurrent: Tensor, reverse: boolean): Tensor {
  const [length, texts] = inputs.shape;
  const units = widthOf(recurrent);
  const start = zeros([texts, units]);
  const loop = {
    states: [start, start],
    sequences: [inputs],
    shared: [transpose(recurrent, [1, 0])],
    reverse,
  };
  const [states, cells, ...gates] = scan(loop, ([h, c], [x], [matrix]) => {
    const [i, f, g, o] = quarters(addProduct(x, h, matrix)).map((z, gate) =>
      gate === 2 ? tanh(z) : sigmoid(z),
    );
    const cell = add(multiply(f, c), multiply(i, g));
    const state = multiply(o, tanh(cell));
    return { states: [state, cell], outputs: [state, cell, i, f, g, o] };
  });

  return withGradient(states, [inputs, recurrent], (dy) => {
    const earlier = (x: Tensor): Tensor =>
      slice(pad(x, 0, Number(!reverse), Number(reverse)), 0, Number(reverse), length);
    const [i, f, g, o] = gates;
    const squashed = tanh(cells);
    const sigmoidSlope = (y: Tensor): Tensor => subtract(y, multiply(y, y));
    const timesTanhSlope = (x: Tensor, y: Tensor): Tensor => subtract(x, multiply(x, multiply(y, y)));
    // All that does not depend on the gradient from later steps is worked out for every step at once.
    const factors = concat(
      [
        multiply(g, sigmoidSlope(i)),
        multiply(earlier(cells), sigmoidSlope(f)),
        timesTanhSlope(i, g),
        multiply(squashed, sigmoidSlope(o)),
      ],
      -1,
    );
    const back = {
      states: [zeros([texts, 4 * units]), start],
      sequences: [dy, factors, timesTanhSlope(o, squashed), f],
      shared: [recurrent],
      reverse: !reverse,
    };
    const [dz] = scan(back, ([laterZ, laterCell], [own, factor, toCell, forget], [matrix]) => {
      const dh = addProduct(own, laterZ, matrix);
      const dc = add(laterCell, multiply(dh, toCell));
      const slope = multiply(factor, concat([dc, dc, dc, dh], 1));
      return { states: [slope, multiply(dc, forget)], outputs: [slope] };
    });
    return [dz, matmul(asRows(dz), asRows(earlier(states)), { transposeA: true })];
  });
}
