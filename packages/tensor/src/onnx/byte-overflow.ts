// An x64 processor without VNNI adds pairs of byte products in 16 bits, which can overflow. ONNX Runtime's guard against
// that also acts on some processors that have VNNI, where it makes products 2.6 times as slow. So a trial decides.
import { GraphWriter } from './graph-writer.js';

const SIZE = 64;

/** A product of the largest bytes: its model, and the one input that it takes. */
export function overflowTrial(): {
  model: Uint8Array;
  inputNames: string[];
  outputNames: string[];
  feed: { shape: number[]; data: Float32Array };
  /** Every number of the product, if nothing overflows. */
  expected: number;
} {
  const graph = new GraphWriter();
  const shape = [SIZE, SIZE];
  const x = graph.input(shape, 'float32');
  const bytes = graph.operator('QuantizeLinear', [x, graph.scalar(1)]);
  const weights = graph.constant({ shape, data: new Int8Array(SIZE ** 2).fill(127) });
  const value = graph.operator('MatMulInteger', [bytes, weights]);
  return {
    ...graph.finish([{ value, dtype: 'int32' }]),
    inputNames: [x],
    feed: { shape, data: new Float32Array(SIZE ** 2).fill(255) },
    expected: SIZE * 255 * 127,
  };
}
