import type * as Tfjs from '@tensorflow/tfjs-core';
import type { Operation } from '../tensor.js';

export type Tf = typeof Tfjs;
export type Held = Tfjs.Tensor;

/** Leaves, and operations that the interpreter takes apart. */
type Elsewhere =
  | 'input'
  | 'parameter'
  | 'parameterRows'
  | 'derived'
  | 'constant'
  | 'placeholder'
  | 'lstm'
  | 'scan'
  | 'scanOutput';
export type Computed = Exclude<Operation['type'], Elsewhere>;

/** `shape` is the result's, and `extent` works out a symbolic number. */
export type Kernel<Type extends Computed> = (
  inputs: Held[],
  operation: Operation & { type: Type },
  run: { shape: number[]; extent: (dim: number | string) => number },
) => Held;

/** How tfjs computes each operation. */
export function kernelsOf(tf: Tf): { [Type in Computed]: Kernel<Type> } {
  const standardize = (x: Held, epsilon: number): [Held, Held] => {
    const centred = tf.sub(x, tf.mean(x, -1, true));
    const inverse = tf.rsqrt(tf.add(tf.mean(tf.square(centred), -1, true), epsilon));
    return [tf.mul(centred, inverse), inverse];
  };
  const each = <Item>(shape: number[], usual: Item, axis: number, special: Item): Item[] =>
    shape.map((_, index) => (index === axis ? special : usual));
  return {
    identity: ([x]) => tf.clone(x),
    add: ([a, b]) => tf.add(a, b),
    subtract: ([a, b]) => tf.sub(a, b),
    multiply: ([a, b]) => tf.mul(a, b),
    divide: ([a, b]) => tf.div(a, b),
    exp: ([x]) => tf.exp(x),
    log: ([x]) => tf.log(x),
    sqrt: ([x]) => tf.sqrt(x),
    relu: ([x]) => tf.relu(x),
    isPositive: ([x]) => tf.cast(tf.greater(x, 0), 'float32'),
    tanh: ([x]) => tf.tanh(x),
    erf: ([x]) => tf.erf(x),
    sigmoid: ([x]) => tf.sigmoid(x),
    softmax: ([x]) => tf.softmax(x),
    logSoftmax: ([x]) => tf.logSoftmax(x),

    matmul: ([a, b], { transposeA, transposeB }) => tf.matMul(a, b, transposeA, transposeB),
    addProduct: ([c, a, b], { transposeB }) => tf.add(tf.matMul(a, b, false, transposeB), c),

    sum: ([x], { axes }) => tf.sum(x, axes, true),
    max: ([x], { axis }) => tf.max(x, axis, true),
    argMax: ([x], { axis }, { shape }) => tf.reshape(tf.argMax(x, axis), shape),
    place: ([values, positions], { axis }, { shape }) => {
      const places = tf.reshape(tf.range(0, shape[axis], 1, 'int32'), each(shape, 1, axis, -1));
      return tf.mul(values, tf.cast(tf.equal(places, positions), 'float32'));
    },

    layerNorm: ([x, gain, bias], { epsilon }) => tf.add(tf.mul(standardize(x, epsilon)[0], gain), bias),
    standardized: ([x], { epsilon }) => standardize(x, epsilon)[0],
    inverseDeviation: ([x], { epsilon }) => standardize(x, epsilon)[1],

    gather: ([table, indices], _, { shape }) =>
      tf.reshape(tf.gather(table, tf.reshape(indices, [indices.size])), shape),
    segmentSum: (inputs, _, { shape }) => {
      const [values, indices] = [inputs.slice(0, inputs.length / 2), inputs.slice(inputs.length / 2)];
      const rows = tf.concat(
        values.map((part, index) => tf.reshape(part, [indices[index].size, ...shape.slice(1)])),
      );
      const segments = tf.concat(indices.map((part) => tf.reshape(part, [part.size])));
      return tf.unsortedSegmentSum(rows, segments as Tfjs.Tensor1D, shape[0]);
    },

    reshape: ([x], _, { shape }) => tf.reshape(x, shape),
    broadcast: ([x], _, { shape }) => tf.broadcastTo(x, shape),
    transpose: ([x], { order }) => tf.transpose(x, order),
    concat: (parts, { axis }) => tf.concat(parts, axis),
    slice: ([x], { axis, start }, { shape, extent }) =>
      tf.slice(x, each(shape, 0, axis, extent(start)), shape),
    pad: ([x], { axis, start }, { shape, extent }) =>
      tf.pad(
        x,
        each<[number, number]>(shape, [0, 0], axis, [
          extent(start),
          shape[axis] - extent(start) - x.shape[axis],
        ]),
      ),
    range: (_, { step }, { shape: [length], extent }) =>
      tf.tensor1d(Int32Array.from({ length }, (_, index) => index * extent(step))),
  };
}
