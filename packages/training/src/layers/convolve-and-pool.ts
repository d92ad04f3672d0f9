import {
  add,
  addProduct,
  argMax,
  asRows,
  concat,
  constant,
  gather,
  matmul,
  max,
  multiply,
  pad,
  place,
  range,
  reshape,
  slice,
  split,
  transpose,
  widthOf,
  withGradient,
  type Tensor,
} from '@covtinet/tensor/graph';
import { paddingBias } from '../length-groups.js';
import { fanIn, zeros, type Scope } from '../scope.js';

export interface Convolutions {
  kernels: readonly number[];
  filters: number;
}

/**
 * Convolutions over [texts, length, width] and a global max pool: [texts, kernels · filters]. A window starts
 * at every word and sees zeros past the text's end, so padding changes nothing and one word is enough.
 */
export function convolveAndPool(
  scope: Scope,
  x: Tensor,
  mask: Tensor,
  { kernels, filters }: Convolutions,
): Tensor {
  const [texts, length] = x.shape;
  const width = widthOf(x);
  const layers = kernels.map((_, index) => scope.child(String(index)));
  const weights = kernels.map((size, index) =>
    layers[index].weight('weight', [size, filters, width], fanIn(size * width)),
  );
  const biases = layers.map((layer) => layer.weight('bias', [filters], zeros));
  // One row for each kernel, offset within the window, and filter.
  const taps = scope.once('taps', () => concat(weights.map(asRows), 0));

  const words = pad(multiply(x, reshape(mask, [texts, length, 1])), 1, 0, Math.max(...kernels) - 1);
  const outside = asRows(reshape(paddingBias(mask), [texts, length, 1]));
  const responses = weights.map((weight, index) => {
    let total = outside;
    for (let offset = 0; offset < kernels[index]; offset++) {
      const shifted = asRows(slice(words, 1, offset, length));
      total = addProduct(total, shifted, asRows(slice(weight, 0, offset, 1)), { transposeB: true });
    }
    return reshape(total, [texts, length, filters]);
  });

  const pooled = concat(
    responses.map((response) => max(response, 1)),
    2,
  ); // [texts, 1, kernels · filters]
  const differentiable = withGradient(pooled, [words, taps], (dy) =>
    poolGradients(words, taps, responses, dy, { kernels, filters }),
  );
  return add(
    asRows(differentiable),
    scope.once('biases', () => concat(biases, 0)),
  );
}

/** Each filter's gradient comes from one window of each text, so the weights' gradient is a gather. */
function poolGradients(
  words: Tensor,
  taps: Tensor,
  responses: Tensor[],
  dy: Tensor,
  { kernels, filters }: Convolutions,
): Tensor[] {
  const [texts, length] = words.shape;
  const [count] = taps.shape;
  const forEachTap = (perKernel: Tensor[]): Tensor =>
    concat(
      perKernel.flatMap((part, index) => Array<Tensor>(kernels[index]).fill(part)),
      2,
    ); // [texts, 1, taps]
  const offsets = Int32Array.from(
    kernels.flatMap((size) => Array.from({ length: size * filters }, (_, tap) => Math.floor(tap / filters))),
  );
  const positions = add(forEachTap(responses.map((response) => argMax(response, 1))), constant(offsets));
  const slopes = forEachTap(
    split(
      dy,
      2,
      kernels.map(() => filters),
    ),
  );

  const firstRows = reshape(range(texts, length), [texts, 1]);
  const seen = gather(asRows(words), transpose(add(asRows(positions), firstRows), [1, 0])); // [taps, texts, width]
  const dTaps = matmul(reshape(transpose(asRows(slopes), [1, 0]), [count, 1, texts]), seen);
  return [matmul(place(slopes, positions, 1, length), taps), reshape(dTaps, taps.shape)];
}
