// 8-bit forms of the operations on large weights. Each row of weights has its own scale, and so has each row
// of activations, so a text's result does not depend on the rest of its batch.
import { isLargeMatrix, type EightBitMatrix } from '../eight-bits.js';
import type { Tensor } from '../tensor.js';
import { DATA_TYPES, type GraphWriter } from './graph-writer.js';

/** The weight that `tensor` would use in 8 bits, if there is one. */
export function quantizable({ operation, inputs }: Tensor): Tensor | undefined {
  const isProduct = (operation.type === 'addProduct' || operation.type === 'matmul') && operation.transposeB;
  const weight = operation.type === 'gather' ? inputs[0] : isProduct ? inputs.at(-1) : undefined;
  if (weight?.operation.type !== 'parameter') return undefined;
  if (operation.type === 'matmul' && operation.transposeA) return undefined;
  return isLargeMatrix(weight.shape as number[]) ? weight : undefined;
}

const toFloat = (graph: GraphWriter, x: string): string =>
  graph.operator('Cast', [x], { to: DATA_TYPES.float32 });

/**
 * The codes plus 128. Without VNNI, products with signed bytes can overflow. Our own sessions guard against that, but
 * another program's may not.
 */
function unsigned(codes: Int8Array): Uint8Array {
  const bytes = new Uint8Array(codes);
  for (let at = 0; at < bytes.length; at++) bytes[at] ^= 128;
  return bytes;
}

/** `others` are the operation's inputs without the weight. A `portable` graph has only standard operators. */
export function lowerQuantized(
  graph: GraphWriter,
  { operation, shape: [rows] }: Tensor,
  { name, weight, portable }: { name: string; weight: () => EightBitMatrix; portable: boolean },
  others: string[],
): string {
  const isTable = operation.type === 'gather';
  const [codes, scales] = graph.once(`${isTable ? 'table' : 'product'} of ${name}`, () => {
    const { shape, codes, scales } = weight();
    return [
      graph.constant({ data: portable && !isTable ? unsigned(codes) : codes, shape }),
      graph.constant({ data: scales, shape: isTable ? [shape[0], 1] : [shape[0]] }),
    ];
  });
  const x = others.at(-1)!;
  if (isTable) {
    const found = toFloat(graph, graph.operator('Gather', [codes, x]));
    return graph.operator('Mul', [found, graph.operator('Gather', [scales, x])]);
  }
  // The writer writes an operator once, so queries, keys and values share these bytes.
  const last = graph.integers([1]);
  const largest = graph.operator('Max', [
    graph.operator('ReduceMax', [x, last]),
    graph.operator('Neg', [graph.operator('ReduceMin', [x, last])]),
    graph.scalar(1e-28),
  ]);
  const step = graph.operator('Div', [largest, graph.scalar(127)]); // [rows, 1]
  const [middle] = graph.once('middle', () => [graph.constant({ data: Uint8Array.of(128), shape: [] })]);
  const bytes = graph.operator(
    'QuantizeLinear',
    [x, graph.operator('Squeeze', [step, last]), graph.operator('Expand', [middle, graph.integers([rows])])],
    { axis: 0 },
  );
  const columns = graph.operator('Transpose', [codes]);
  // ONNX Runtime's own operator scales each block of the product while it is still in the cache.
  const product = portable
    ? graph.operator('Mul', [
        toFloat(graph, graph.operator('MatMulInteger', [bytes, columns, middle, middle])),
        scales,
      ])
    : graph.operator('com.microsoft.MatMulIntegerToFloat', [bytes, columns, graph.scalar(1), scales, middle]);
  const scaled = graph.operator('Mul', [product, step]);
  return others.length > 1 ? graph.operator('Add', [scaled, others[0]]) : scaled;
}
