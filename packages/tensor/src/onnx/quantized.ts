// 8-bit forms of the operations on large weights. Each row of weights has its own scale, and so has each row
// of activations, so a text's result does not depend on the rest of its batch.
import { sizeOf } from '@covtinet/core';
import type { Tensor, Value } from '../tensor.js';
import { DATA_TYPES, type GraphWriter } from './graph-writer.js';

/** Smaller matrices gain nothing, and output layers are better kept exact. */
const MIN_WEIGHTS = 2 ** 16;
/** Processors without VNNI add pairs of products in 16 bits, which larger weights could overflow. */
const PRODUCT_LIMIT = 63;
const TABLE_LIMIT = 127;

/** The weight that `tensor` would use in 8 bits, if there is one. */
export function quantizable({ operation, inputs }: Tensor): Tensor | undefined {
  const isProduct = (operation.type === 'addProduct' || operation.type === 'matmul') && operation.transposeB;
  const weight = operation.type === 'gather' ? inputs[0] : isProduct ? inputs.at(-1) : undefined;
  if (weight?.operation.type !== 'parameter' || weight.shape.length !== 2) return undefined;
  if (operation.type === 'matmul' && operation.transposeA) return undefined;
  return sizeOf(weight.shape as number[]) >= MIN_WEIGHTS ? weight : undefined;
}

function quantizeRows(
  { data, shape: [rows, width] }: Value,
  limit: number,
  transposed: boolean,
): [Int8Array, Float32Array] {
  const [codes, scales] = [new Int8Array(data.length), new Float32Array(rows)];
  const [rowStep, columnStep] = transposed ? [1, rows] : [width, 1];
  for (let row = 0; row < rows; row++) {
    let largest = 0;
    for (let at = row * width; at < (row + 1) * width; at++) largest = Math.max(largest, Math.abs(data[at]));
    scales[row] = largest / limit;
    const factor = largest > 0 ? limit / largest : 0;
    for (let column = 0; column < width; column++) {
      codes[row * rowStep + column * columnStep] = Math.floor(data[row * width + column] * factor + 0.5);
    }
  }
  return [codes, scales];
}

/** `others` are the operation's inputs without the weight. */
export function lowerQuantized(
  graph: GraphWriter,
  { operation }: Tensor,
  name: string,
  weight: Value,
  others: string[],
): string {
  const [rows, width] = weight.shape;
  const isTable = operation.type === 'gather';
  const [codes, scales] = graph.once(`${operation.type} of ${name}`, () => {
    const [data, factors] = quantizeRows(weight, isTable ? TABLE_LIMIT : PRODUCT_LIMIT, !isTable);
    return [
      graph.constant({ data, shape: isTable ? [rows, width] : [width, rows] }),
      graph.constant({ data: factors, shape: isTable ? [rows, 1] : [rows] }),
    ];
  });
  const toFloat = (x: string): string => graph.operator('Cast', [x], { to: DATA_TYPES.float32 });
  const x = others.at(-1)!;
  if (isTable) {
    return graph.operator('Mul', [
      toFloat(graph.operator('Gather', [codes, x])),
      graph.operator('Gather', [scales, x]),
    ]);
  }
  const largest = graph.operator('ReduceMax', [graph.operator('Abs', [x]), graph.integers([1])]);
  const step = graph.operator('Add', [
    graph.operator('Div', [largest, graph.scalar(127)]),
    graph.scalar(1e-30),
  ]);
  const [middle] = graph.once('middle', () => [graph.constant({ data: Uint8Array.of(128), shape: [] })]);
  const bytes = graph.operator('QuantizeLinear', [graph.operator('Div', [x, step]), graph.scalar(1), middle]);
  const product = graph.operator('Mul', [
    toFloat(graph.operator('MatMulInteger', [bytes, codes, middle])),
    scales,
  ]);
  const scaled = graph.operator('Mul', [product, step]);
  return others.length > 1 ? graph.operator('Add', [scaled, others[0]]) : scaled;
}
