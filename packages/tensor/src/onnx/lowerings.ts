import { dimDifference, dimProduct, dimSum, type Dim, type Shape } from '../shape.js';
import { widthOf, type Tensor } from '../tensor.js';
import { DATA_TYPES, type GraphWriter } from './graph-writer.js';
import type { Lowered, Lowering } from './lowering.js';
import { lowerLstm, scanLowering } from './recurrence.js';

const direct =
  (opType: string): ((graph: GraphWriter, inputs: string[]) => string) =>
  (graph, inputs) =>
    graph.operator(opType, inputs);

/** How each operation is written in ONNX. A test holds these to the CUDA provider's kernels. */
const LOWERINGS: { [Type in Lowered]: Lowering<Type> } = {
  constant: (graph, _, { value }, { dtype }) =>
    value.shape.length === 0 ? graph.scalar(value.data[0], dtype) : graph.constant(value),
  identity: (_, [x]) => x,
  add: direct('Add'),
  subtract: direct('Sub'),
  multiply: direct('Mul'),
  divide: direct('Div'),
  relu: direct('Relu'),
  tanh: direct('Tanh'),
  erf: direct('Erf'),
  sigmoid: direct('Sigmoid'),
  sqrt: direct('Sqrt'),
  log: direct('Log'),
  exp: direct('Exp'),
  softmax: direct('Softmax'),
  logSoftmax: (graph, [x]) => {
    if (graph.device !== 'webgpu') return graph.operator('LogSoftmax', [x]);
    // WebGPU has no such kernel.
    const last = graph.integers([-1]);
    const shifted = graph.operator('Sub', [x, graph.operator('ReduceMax', [x, last])]);
    const total = graph.operator('ReduceSum', [graph.operator('Exp', [shifted]), last]);
    return graph.operator('Sub', [shifted, graph.operator('Log', [total])]);
  },
  gather: direct('Gather'),
  isPositive: (graph, [x]) =>
    graph.operator('Cast', [graph.operator('Greater', [x, graph.scalar(0)])], { to: DATA_TYPES.float32 }),

  matmul: (graph, [a, b], { transposeA, transposeB }, { shape: { length: rank } }) => {
    if (rank === 2)
      return graph.operator('Gemm', [a, b], { transA: Number(transposeA), transB: Number(transposeB) });
    // ONNX Runtime folds these transposes into the product.
    const perm = [...Array(rank - 2).keys(), rank - 1, rank - 2];
    const operand = (x: string, flip: boolean): string =>
      flip ? graph.operator('Transpose', [x], { perm }) : x;
    return graph.operator('MatMul', [operand(a, transposeA), operand(b, transposeB)]);
  },
  addProduct: (graph, [c, a, b], { transposeB }) =>
    graph.operator('Gemm', [a, b, c], { transB: Number(transposeB) }),

  sum: (graph, [x], { axes }, { inputs: [{ shape }] }) => {
    // On the CPU, a product with ones adds up rows four times as fast as ReduceSum does.
    if (graph.device !== 'cpu' || shape.length !== 2 || axes.join() !== '0')
      return graph.operator('ReduceSum', [x, graph.integers(axes)]);
    return graph.operator('Gemm', [
      graph.operator('Expand', [graph.scalar(1), graph.integers([1, shape[0]])]),
      x,
    ]);
  },
  max: (graph, [x], { axis }) => graph.operator('ReduceMax', [x, graph.integers([axis])]),
  argMax: (graph, [x], { axis }, { inputs: [{ shape }] }) => {
    const first =
      graph.device === 'webgpu'
        ? firstLargest(graph, x, shape, axis)
        : graph.operator('ArgMax', [x], { axis });
    return graph.operator('Cast', [first], { to: DATA_TYPES.int32 });
  },
  place: (graph, [values, positions], { axis }, { shape }) => {
    const zeros = graph.operator('Expand', [graph.scalar(0), graph.integers(shape)]);
    return graph.operator('ScatterElements', [zeros, positions, values], { axis });
  },

  layerNorm: (graph, inputs, { epsilon }) =>
    graph.operator('LayerNormalization', inputs, { epsilon: { float: epsilon } }),
  standardized: (graph, [x], { epsilon }, tensor) => standardize(graph, x, epsilon, tensor.inputs[0])[0],
  inverseDeviation: (graph, [x], { epsilon }, tensor) => standardize(graph, x, epsilon, tensor.inputs[0])[2],

  lstm: lowerLstm,
  scan: scanLowering(lower),
  scanOutput: (_, [names], { index }) => names.split(' ')[index],

  reshape: (graph, [x], _, { shape }) => graph.operator('Reshape', [x, graph.integers(inferable(shape))]),
  broadcast: (graph, [x], _, { shape }) => graph.operator('Expand', [x, graph.integers(shape)]),
  transpose: (graph, [x], { order }) => graph.operator('Transpose', [x], { perm: order }),
  concat: (graph, parts, { axis }) => graph.operator('Concat', parts, { axis }),
  slice: (graph, [x], { axis, start }, { shape }) =>
    graph.operator('Slice', [
      x,
      ...[start, dimSum([start, shape[axis]]), axis].map((dim) => graph.integers([dim])),
    ]),
  pad: (graph, [x], { axis, start }, { shape, inputs }) => {
    const none: Shape = shape.map(() => 0);
    const after = dimDifference(shape[axis], start, inputs[0].shape[axis]);
    return graph.operator('Pad', [x, graph.integers([...none.with(axis, start), ...none.with(axis, after)])]);
  },
  range: (graph, _, { step }, { shape: [length] }) => lowerRange(graph, length, step),
};

function lowerRange(graph: GraphWriter, length: Dim, step: Dim): string {
  const scalar = (dim: Dim): string =>
    graph.operator('Cast', [graph.operator('Squeeze', [graph.integers([dim])])], { to: DATA_TYPES.int32 });
  return graph.operator('Range', [0, dimProduct([length, step]), step].map(scalar));
}

/** ArgMax in floats, since WebGPU would send its int64 result to the CPU to be cast. */
function firstLargest(graph: GraphWriter, x: string, shape: Shape, axis: number): string {
  const toFloat = (value: string): string => graph.operator('Cast', [value], { to: DATA_TYPES.float32 });
  const largest = (value: string): string => graph.operator('ReduceMax', [value, graph.integers([axis])]);
  const along = graph.integers(shape.map((_, other) => (other === axis ? -1 : 1)));
  const places = graph.operator('Reshape', [toFloat(lowerRange(graph, shape[axis], 1)), along]);
  const penalty = graph.operator('Mul', [
    toFloat(graph.operator('Greater', [largest(x), x])),
    graph.scalar(-1e9),
  ]);
  return graph.operator('Mul', [largest(graph.operator('Sub', [penalty, places])), graph.scalar(-1)]);
}

/** Writes one operation, whose inputs have been written, and returns its name. */
export function lower(graph: GraphWriter, inputs: string[], tensor: Tensor): string {
  const lowering = LOWERINGS[tensor.operation.type as Lowered] as Lowering<Lowered>;
  return lowering(graph, inputs, tensor.operation as Parameters<typeof lowering>[2], tensor);
}

/** One operator gives x̂, the mean and the inverse deviation. */
function standardize(graph: GraphWriter, x: string, epsilon: number, like: Tensor): string[] {
  const ones = graph.operator('Expand', [graph.scalar(1), graph.integers([widthOf(like)])]);
  return graph.operatorWithOutputs(3, 'LayerNormalization', [x, ones], { epsilon: { float: epsilon } });
}

/** A lone symbolic extent can be left for Reshape to work out. */
function inferable(shape: Shape): Shape {
  const symbolic = shape.filter((dim) => typeof dim === 'string');
  return symbolic.length === 1 ? shape.with(shape.indexOf(symbolic[0]), -1) : shape;
}
