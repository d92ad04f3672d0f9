// The graph and its stored weights, without the back ends. It uses no file, thread or Node module.
export type {
  Backend,
  CompileOptions,
  OptimizerState,
  Pass,
  Program,
  Step,
  Trainer,
  Update,
} from './backend.js';
export { toEightBits, toFloats } from './eight-bits.js';
export type { StoredWeights } from './eight-bits.js';
export { gradients, parametersOf } from './gradients.js';
export { gelu, geluTanh, relu, sigmoid, tanh } from './operations/activations.js';
export { logLikelihood } from './operations/cross-entropy.js';
export { dropout } from './operations/dropout.js';
export { add, addAll, divide, exp, log, multiply, sqrt, subtract } from './operations/elementwise.js';
export { gather, segmentSum } from './operations/gather.js';
export { asRows, concat, pad, reshape, slice, split, transpose } from './operations/layout.js';
export {
  constant,
  derived,
  input,
  parameter,
  parameterRows,
  range,
  withGradient,
} from './operations/leaves.js';
export { lstm } from './operations/lstm.js';
export { addProduct, matmul } from './operations/matmul.js';
export { layerNorm, logSoftmax, softmax } from './operations/normalizations.js';
export { argMax, broadcast, max, place, sum } from './operations/reductions.js';
export { dimProduct } from './shape.js';
export type { Dim, Shape } from './shape.js';
export { widthOf } from './tensor.js';
export type { Feeds, Tensor, Value, Weights } from './tensor.js';
