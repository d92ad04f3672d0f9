import type { Device } from '../backend.js';
import { weightFor } from '../bind-leaves.js';
import { eightBitMatrix, quantizeRows, type EightBitMatrix, type StoredWeights } from '../eight-bits.js';
import { sameShape } from '../shape.js';
import { inOrder, nameOf, type Tensor } from '../tensor.js';
import { DATA_TYPES, GraphWriter } from './graph-writer.js';
import { lower } from './lowerings.js';
import { lowerQuantized, quantizable } from './quantized.js';
import { SegmentSumRewriter } from './segment-sum.js';

export interface EmitOptions {
  /** The weights to store in the model. Each run feeds the others. */
  fixed: StoredWeights;
  /** Store and multiply the large ones in 8 bits, as those that come in 8 bits always are on the CPU. */
  int8?: boolean;
  device?: Device;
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

/** A graph that is ready to be written: the leaves that it needs, and a function from their names to its outputs'. */
export interface Prepared {
  leaves: Tensor[];
  write(graph: GraphWriter, leafNames: string[]): string[];
}

export function prepare(outputs: readonly Tensor[], options: EmitOptions): Prepared {
  const { fixed, int8, device = 'cpu' } = options;
  const portable = Boolean(options.outputNames);
  const isFixed = (tensor: Tensor): boolean => Object.hasOwn(fixed, nameOf(tensor));
  const eightBitWeight = (tensor: Tensor): Tensor | undefined => {
    const weight = device === 'cpu' ? quantizable(tensor) : undefined;
    return weight && isFixed(weight) && (int8 || eightBitMatrix(fixed, nameOf(weight))) ? weight : undefined;
  };
  const inEightBits = (weight: Tensor): EightBitMatrix => {
    const stored = eightBitMatrix(fixed, nameOf(weight));
    if (stored && sameShape(stored.shape, weight.shape)) return stored;
    return quantizeRows(weightFor(weight, nameOf(weight), fixed));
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
  const leaves = order.filter((tensor) => {
    const { type } = tensor.operation;
    return ['input', 'derived', 'parameterRows'].includes(type) || (type === 'parameter' && !isFixed(tensor));
  });

  function writeOne(graph: GraphWriter, inputs: string[], tensor: Tensor): string {
    const { operation } = tensor;
    if (operation.type === 'segmentSum') return inputs[0];
    if (operation.type === 'parameter') return graph.constant(weightFor(tensor, operation.name, fixed));
    const weight = eightBitWeight(tensor);
    if (!weight) return lower(graph, inputs, tensor);
    const matrix = { name: nameOf(weight), weight: () => inEightBits(weight), portable };
    return lowerQuantized(graph, tensor, matrix, inputs);
  }
  return {
    leaves,
    write(graph, leafNames) {
      const names = new Map(leaves.map((leaf, index) => [leaf, leafNames[index]]));
      for (const tensor of order) {
        if (!names.has(tensor))
          names.set(
            tensor,
            writeOne(
              graph,
              needs(tensor).map((input) => names.get(input)!),
              tensor,
            ),
          );
      }
      return outputs.map((output) => names.get(output)!);
    },
  };
}

/** Writes a graph as an ONNX model. */
export function emit(outputs: readonly Tensor[], options: EmitOptions): Emitted {
  const { outputNames } = options;
  const { leaves, write } = prepare(outputs, options);
  const graph = new GraphWriter(options.device);
  const inputNames = leaves.map((leaf) => {
    if (!outputNames) return graph.input(leaf.shape, leaf.dtype);
    if (leaf.operation.type !== 'input')
      throw new TypeError(`An exported graph cannot have a ${leaf.operation.type} leaf.`);
    return graph.input(leaf.shape, leaf.dtype === 'int32' ? 'int64' : leaf.dtype, nameOf(leaf));
  });
  const narrowed = inputNames.map((name, index) =>
    outputNames && leaves[index].dtype === 'int32'
      ? graph.operator('Cast', [name], { to: DATA_TYPES.int32 })
      : name,
  );
  const results = write(graph, narrowed).map((value, index) => ({
    value,
    dtype: outputs[index].dtype,
    name: outputNames?.[index],
    shape: outputNames && outputs[index].shape,
  }));
  return { ...graph.finish(results), leaves, inputNames };
}
