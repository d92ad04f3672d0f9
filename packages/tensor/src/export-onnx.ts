import type { Tensor, Weights } from './tensor.js';

/** A self-contained ONNX model of the named outputs, for any program to run. */
export async function exportOnnx(
  outputs: Record<string, Tensor>,
  weights: Weights,
  { int8 = false } = {},
): Promise<Uint8Array> {
  const { emit } = await import('./onnx/emit.js');
  return emit(Object.values(outputs), { fixed: weights, int8, outputNames: Object.keys(outputs) }).model;
}
