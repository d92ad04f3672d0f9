import { weightFor } from '../bind-leaves.js';
import { inOrder, type Tensor, type Weights } from '../tensor.js';
import { DATA_TYPES, GraphWriter } from './graph-writer.js';
import { lower } from './lowerings.js';
import { lowerQuantized, quantizable } from './quantized.js';
import { SegmentSumRewriter } from './segment-sum.js';

export interface EmitOptions {
  /** The weights to store in the model. Each run feeds the others. */
  fixed: Weights;
  /** Store and multiply the large ones in 8 bits. */
  int8?: boolean;
  /** For a model that other programs run: its inputs then keep their names, and their integers are int64. */
  outputNames?: string[];
}

export interface Emitted {
  model: Uint8Array;
  /** The leaves that each run feeds, and their names in the model. */
  leaves: Tensor[];
  inputNames: string[];
  outputNames: string[];
}

const nameOf = ({ operation }: Tensor): string => (operation as { name: string }).name;

/** Writes a graph as an ONNX model. */
export function emit(outputs: readonly Tensor[], { fixed, int8, outputNames }: EmitOptions): Emitted {
  const isFixed = (tensor: Tensor): boolean => Object.hasOwn(fixed, nameOf(tensor));
  const eightBitWeight = (tensor: Tensor): Tensor | undefined => {
    const weight = int8 ? quantizable(tensor) : undefined;
    return weight && isFixed(weight) ? weight : undefined;
  };
  const rewriter = new SegmentSumRewriter();
  const rewritten = new Map<Tensor, Tensor>();
  const needs = (tensor: Tensor): Tensor[] => {
    if (tensor.operation.type !== 'segmentSum')
      return tensor.inputs.filter((x) => x !== eightBitWeight(tensor));
    if (!rewritten.has(tensor)) rewritten.set(tensor, rewriter.rewrite(tensor));
    return [rewritten.get(tensor)!];
  };
  const order = inOrder(outputs, needs);

  const graph = new GraphWriter();
  const leaves = order.filter((tensor) => {
    const { type } = tensor.operation;
    return ['input', 'derived', 'parameterRows'].includes(type) || (type === 'parameter' && !isFixed(tensor));
  });
  const inputNames = leaves.map((leaf) => {
    if (!outputNames) return graph.input(leaf.shape, leaf.dtype);
    if (leaf.operation.type !== 'input')
      throw new TypeError(`An exported graph cannot have a ${leaf.operation.type} leaf.`);
    return graph.input(leaf.shape, leaf.dtype === 'int32' ? 'int64' : leaf.dtype, nameOf(leaf));
  });
  const narrowed = (leaf: Tensor, name: string): string =>
    outputNames && leaf.dtype === 'int32' ? graph.operator('Cast', [name], { to: DATA_TYPES.int32 }) : name;
  const names = new Map(leaves.map((leaf, index) => [leaf, narrowed(leaf, inputNames[index])]));

  const write = (tensor: Tensor): string => {
    const { operation } = tensor;
    const inputs = needs(tensor).map((input) => names.get(input)!);
    if (operation.type === 'segmentSum') return inputs[0];
    if (operation.type === 'parameter') return graph.constant(weightFor(tensor, operation.name, fixed));
    const weight = eightBitWeight(tensor);
    if (weight)
      return lowerQuantized(graph, tensor, nameOf(weight), weightFor(weight, nameOf(weight), fixed), inputs);
    return lower(graph, inputs, tensor);
  };
  for (const tensor of order) if (!names.has(tensor)) names.set(tensor, write(tensor));

  const results = outputs.map((output, index) => ({
    value: names.get(output)!,
    dtype: output.dtype,
    name: outputNames?.[index],
    shape: outputNames && output.shape,
  }));
  return { ...graph.finish(results), leaves, inputNames };
}
