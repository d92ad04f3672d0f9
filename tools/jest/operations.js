import { sizeOf } from '@covtinet/core';

/** Name → the shapes of its inputs (n and m are symbolic), and the operation. `t` is the tensor package. */
export function differentiable(t) {
  const indices = (values, shape = undefined) => t.constant(Int32Array.from(values), shape);

  return {
    add: [
      [
        ['n', 'm', 3],
        ['m', 1],
      ],
      t.add,
    ],
    subtract: [
      [
        ['n', 1],
        ['n', 3],
      ],
      t.subtract,
    ],
    multiply: [[['n', 'm', 3], [3]], t.multiply],
    'multiply by itself': [[['n', 3]], (x) => t.multiply(x, x)],
    divide: [[['n', 3], [3]], (a, b) => t.divide(a, t.exp(b))],
    relu: [[['n', 3]], t.relu],
    tanh: [[['n', 3]], t.tanh],
    gelu: [[['n', 3]], (x) => t.gelu(t.multiply(x, 2))],
    geluTanh: [[['n', 3]], (x) => t.geluTanh(t.multiply(x, 2))],
    logLikelihood: [[[3, 4]], (x) => t.logLikelihood(x, indices([3, 0, 3]))],
    'dropout of a varying width': [[['n', 'm']], (x) => t.dropout(x, 0.3, 'site', 8)],
    exp: [[['n', 3]], t.exp],
    sigmoid: [[['n', 3]], t.sigmoid],
    'log and sqrt': [[['n', 3]], (x) => t.log(t.add(t.sqrt(t.exp(x)), 1))],
    ...Object.fromEntries(
      [false, true].map((reverse) => [
        `lstm, reverse ${reverse}`,
        [
          [[3, 2, 2], [8, 2], [8, 2], [8]],
          (x, input, recurrent, bias) =>
            t.lstm(
              x,
              t.constant(Float32Array.of(1, 1, 1, 1, 1, 0), [2, 3]),
              { input, recurrent, bias },
              { reverse },
            ),
        ],
      ]),
    ),
    matmul: [
      [
        ['n', 3],
        [3, 'm'],
      ],
      t.matmul,
    ],
    'matmul Aᵀ': [
      [
        [3, 'n'],
        [3, 'm'],
      ],
      (a, b) => t.matmul(a, b, { transposeA: true }),
    ],
    'matmul Bᵀ': [
      [
        [2, 'n', 3],
        [2, 'm', 3],
      ],
      (a, b) => t.matmul(a, b, { transposeB: true }),
    ],
    'matmul AᵀBᵀ': [
      [
        [2, 3, 'n'],
        [2, 'm', 3],
      ],
      (a, b) => t.matmul(a, b, { transposeA: true, transposeB: true }),
    ],
    'matmul by one matrix': [
      [
        ['n', 'm', 3],
        [3, 2],
      ],
      t.matmul,
    ],
    addProduct: [
      [
        ['n', 1],
        ['n', 3],
        [2, 3],
      ],
      (c, a, b) => t.addProduct(c, a, b, { transposeB: true }),
    ],
    'addProduct to a scalar': [[[], ['n', 3], [3, 2]], t.addProduct],
    sum: [[['n', 'm', 3]], (x) => t.sum(x, [0, -1])],
    max: [[['n', 'm', 3]], (x) => t.max(x, 1)],
    broadcast: [[['n', 1]], (x) => t.broadcast(x, [2, 'n', 3])],
    softmax: [[['n', 'm', 3]], t.softmax],
    logSoftmax: [[['n', 3]], t.logSoftmax],
    layerNorm: [[['n', 'm', 5], [5], [5]], (x, gain, bias) => t.layerNorm(x, gain, bias, 0.1)],
    reshape: [[['n', 'm', 4]], (x) => t.reshape(x, ['m', 2, 'n', 2])],
    transpose: [[['n', 'm', 3]], (x) => t.transpose(x, [2, 0, 1])],
    slice: [[['n', 6], ['m']], (x, y) => t.multiply(t.slice(x, 1, 2, 'm'), y)],
    pad: [[['n', 'm']], (x) => t.pad(x, 1, 'n', 2)],
    concat: [
      [
        ['n', 3],
        ['m', 3],
      ],
      (a, b) => t.concat([a, b, a], 0),
    ],
    'gather with repeats': [[[4, 3]], (x) => t.gather(x, indices([3, 0, 3, 3, 1, 0], [2, 3]))],
    'two gathers and a direct use': [
      [[3, 2, 2]],
      (x) => t.addAll([x, t.gather(x, indices([1, 1, 0])), t.gather(x, indices([2, 1, 1]))]),
    ],
    segmentSum: [[[4, 3]], (values) => t.segmentSum([{ values, indices: indices([2, 0, 2, 2]) }], 4)],
    dropout: [[['n', 'm', 6]], (x) => t.dropout(x, 0.3, 'site')],
  };
}

/** Distinct values, none near zero, so that a small step crosses no kink of relu or max. */
export function spreadValues(random, shape) {
  const size = sizeOf(shape);
  const data = Float32Array.from({ length: size }, (_, index) => ((index % 2 ? 1 : -1) * (index + 1)) / size);
  return { shape, data: random.shuffle(data) };
}
