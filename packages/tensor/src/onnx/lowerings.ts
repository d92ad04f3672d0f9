import { dimDifference, dimProduct, dimSum, type Dim, type Shape } from '../shape.js';
import { widthOf, type Operation, type Tensor } from '../tensor.js';
import { DATA_TYPES, type GraphWriter } from './graph-writer.js';
import { lowerLstm, scanLowering } from './recurrence.js';

/** Leaves, and operations that are first rewritten into others. */
type Elsewhere = 'input' | 'parameter' | 'parameterRows' | 'derived' | 'placeholder' | 'segmentSum';
type Lowered = Exclude<Operation['type'], Elsewhere>;

export type Lowering<Type extends Lowered> = (
  graph: GraphWriter,
  inputs: string[],
  operation: Operation & { type: Type },
  tensor: Tensor,
) => string;

const direct =
  (opType: string): ((graph: GraphWriter, inputs: string[]) => string) =>
  (graph, inputs) =>
    graph.operator(opType, inputs);

/** How each operation is written in ONNX. Use only operators that the CUDA provider has too. */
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
  logSoftmax: direct('LogSoftmax'),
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

  sum: (graph, [x], { axes }) => graph.operator('ReduceSum', [x, graph.integers(axes)]),
  max: (graph, [x], { axis }) => graph.operator('ReduceMax', [x, graph.integers([axis])]),
  argMax: (graph, [x], { axis }) =>
    graph.operator('Cast', [graph.operator('ArgMax', [x], { axis })], { to: DATA_TYPES.int32 }),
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
  range: (graph, _, { step }, { shape: [length] }) => {
    const scalar = (dim: Dim): string =>
      graph.operator('Cast', [graph.operator('Squeeze', [graph.integers([dim])])], { to: DATA_TYPES.int32 });
    return graph.operator('Range', [0, dimProduct([length, step]), step].map(scalar));
  },
};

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
