import { weightFor } from '../bind-leaves.js';
import { inOrder, type Tensor, type Weights } from '../tensor.js';
import { GraphWriter } from './graph-writer.js';
import { LOWERINGS, type Lowered, type Lowering } from './lowerings.js';
import { SegmentSumRewriter } from './segment-sum.js';

export interface Emitted {
  model: Uint8Array;
  /** The leaves that each run feeds, and their names in the model. */
  leaves: Tensor[];
  inputNames: string[];
  outputNames: string[];
}

/** Writes a graph as an ONNX model. With `fixed`, weights are stored in it; otherwise each run feeds them. */
export function emit(outputs: readonly Tensor[], fixed?: Weights): Emitted {
  const rewriter = new SegmentSumRewriter();
  const rewritten = new Map<Tensor, Tensor>();
  const order = inOrder(outputs, (tensor) => {
    if (tensor.operation.type !== 'segmentSum') return tensor.inputs;
    rewritten.set(tensor, rewriter.rewrite(tensor));
    return [rewritten.get(tensor)!];
  });

  const graph = new GraphWriter();
  const names = new Map<Tensor, string>();
  const leaves = order.filter(
    ({ operation: { type } }) =>
      ['input', 'derived', 'parameterRows'].includes(type) || (type === 'parameter' && !fixed),
  );
  for (const leaf of leaves) names.set(leaf, graph.input(leaf.shape, leaf.dtype));

  const write = (tensor: Tensor): string => {
    const { operation } = tensor;
    if (operation.type === 'segmentSum') return names.get(rewritten.get(tensor)!)!;
    if (operation.type === 'parameter') return graph.constant(weightFor(tensor, operation.name, fixed!));
    const lower = LOWERINGS[operation.type as Lowered] as Lowering<Lowered>;
    const inputs = tensor.inputs.map((input) => names.get(input)!);
    return lower(graph, inputs, operation as Parameters<typeof lower>[2], tensor);
  };
  for (const tensor of order) if (!names.has(tensor)) names.set(tensor, write(tensor));

  return {
    ...graph.finish(outputs.map((output) => ({ value: names.get(output)!, dtype: output.dtype }))),
    leaves,
    inputNames: leaves.map((leaf) => names.get(leaf)!),
  };
}
