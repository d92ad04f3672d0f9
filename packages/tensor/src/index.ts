export type { Backend, OptimizerState, Program, Trainer, Update } from './backend.js';
export { gradients, parametersOf } from './gradients.js';
export { backendOptions, openBackend } from './open-backend.js';
export type { BackendOptions } from './open-backend.js';
export { dropout } from './operations/dropout.js';
export { add, addAll, divide, exp, multiply, relu, subtract } from './operations/elementwise.js';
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
export { addProduct, matmul } from './operations/matmul.js';
export { layerNorm, logSoftmax, softmax } from './operations/normalizations.js';
export { argMax, broadcast, max, place, sum } from './operations/reductions.js';
export type { Dim, Shape } from './shape.js';
export { widthOf } from './tensor.js';
export type { Feeds, Tensor, Value, Weights } from './tensor.js';
