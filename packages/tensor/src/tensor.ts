import type { NamedArrays, Random, ShapedArray } from '@covtinet/core';
import type { Dim, Shape } from './shape.js';

export type Dtype = 'float32' | 'int32';
export type Value = ShapedArray<Float32Array | Int32Array>;
export type Feeds = Record<string, Value>;
export type Weights = NamedArrays<Float32Array>;

/** What a derived input may depend on. */
export interface RunContext {
  /** The value of an input, or of an earlier derived input. */
  valueOf(leaf: Tensor): Value;
  extent(dim: Dim): number;
  /** A stream of its own for this run and site. */
  random(site: string): Random;
}

/** What a back end must lower. The functions of the same names say what each one computes. */
export type Operation =
  | { type: 'input'; name: string }
  | { type: 'parameter'; name: string; decay: boolean }
  | { type: 'parameterRows'; name: string }
  | { type: 'derived'; compute: (context: RunContext) => Value; always?: Value }
  | { type: 'constant'; value: Value }
  | { type: 'identity' | 'add' | 'subtract' | 'multiply' | 'divide' | 'exp' }
  | { type: 'relu' | 'isPositive' | 'tanh' | 'erf' | 'sigmoid' | 'sqrt' | 'log' }
  | { type: 'matmul'; transposeA: boolean; transposeB: boolean }
  | { type: 'addProduct'; transposeB: boolean }
  | { type: 'sum'; axes: number[] }
  | { type: 'max' | 'argMax' | 'place' | 'concat'; axis: number }
  | { type: 'softmax' | 'logSoftmax' }
  | { type: 'layerNorm' | 'inverseDeviation' | 'standardized'; epsilon: number }
  | { type: 'reshape' | 'broadcast' | 'gather' }
  | { type: 'range'; step: Dim }
  | { type: 'transpose'; order: number[] }
  | { type: 'slice' | 'pad'; axis: number; start: Dim }
  | { type: 'segmentSum' }
  | { type: 'lstm'; reverse: boolean }
  | {
      type: 'scan';
      reverse: boolean;
      body: Record<'states' | 'slices' | 'shared' | 'next' | 'outputs', Tensor[]>;
    }
  | { type: 'scanOutput'; index: number }
  | { type: 'placeholder' };

/** The gradient of a gather: `values` are to be added into the rows that `indices` name. */
export interface RowGradient {
  indices: Tensor;
  values: Tensor;
}

/** From the gradient of an output, and that output, to the gradients of its sources. */
export type Backward = (dy: Tensor, y: Tensor) => (Tensor | RowGradient | undefined)[];

/** A node of a graph. It holds no numbers: a back end computes them. */
export interface Tensor {
  readonly operation: Operation;
  readonly inputs: readonly Tensor[];
  readonly shape: Shape;
  readonly dtype: Dtype;
  /** Where gradients flow, if not to `inputs`. */
  readonly sources?: readonly Tensor[];
  readonly backward?: Backward;
}

export function node(
  operation: Operation,
  inputs: readonly Tensor[],
  shape: Shape,
  backward?: Backward,
  dtype: Dtype = inputs[0]?.dtype ?? 'float32',
): Tensor {
  return { operation, inputs, shape, dtype, backward };
}

/** The extent of an axis that is known when the graph is built; the last by default. */
export function widthOf(x: Tensor, axis = -1): number {
  const dim = x.shape.at(axis);
  if (typeof dim !== 'number') throw new TypeError(`Axis ${axis} of [${x.shape.join(', ')}] is not fixed.`);
  return dim;
}

/** Counts a negative axis from the end. */
export function axisOf(x: Tensor, axis: number): number {
  return axis < 0 ? axis + x.shape.length : axis;
}

/** Every node that `roots` need, each after those it needs. */
export function inOrder(
  roots: readonly Tensor[],
  needs = (tensor: Tensor): readonly Tensor[] => tensor.inputs,
): Tensor[] {
  const order: Tensor[] = [];
  const opened = new Set<Tensor>();
  const stack = roots.map((tensor) => ({ tensor, ready: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.ready) order.push(top.tensor);
    if (opened.has(top.tensor)) continue;
    opened.add(top.tensor);
    stack.push({ tensor: top.tensor, ready: true });
    for (const tensor of needs(top.tensor).toReversed()) stack.push({ tensor, ready: false });
  }
  return order;
}

/** The same graph with some nodes swapped. `swap` sees each node after its inputs. The result has no gradient. */
export function swapNodes(roots: readonly Tensor[], swap: (tensor: Tensor) => Tensor): Tensor[] {
  const swapped = new Map<Tensor, Tensor>();
  for (const tensor of inOrder(roots)) {
    const inputs = tensor.inputs.map((input) => swapped.get(input)!);
    const isSame = inputs.every((input, index) => input === tensor.inputs[index]);
    swapped.set(
      tensor,
      swap(isSame ? tensor : node(tensor.operation, inputs, tensor.shape, undefined, tensor.dtype)),
    );
  }
  return roots.map((root) => swapped.get(root)!);
}

/** The name of an input or a weight. */
export const nameOf = ({ operation }: Tensor): string => (operation as { name: string }).name;
