// A matrix in 8 bits is two arrays: signed bytes under its own name, and under `<name>.scales` one factor a row.
import { InputError, sizeOf, type NamedArrays } from '@covtinet/core';
import type { Value, Weights } from './tensor.js';

/** Weights, of which the large matrices may be in 8 bits. */
export type StoredWeights = NamedArrays;

export interface EightBitMatrix {
  shape: readonly number[];
  codes: Int8Array;
  scales: Float32Array;
}

/** Smaller matrices gain nothing, and output layers are better kept exact. */
const MIN_WEIGHTS = 2 ** 16;
const LIMIT = 127;
const SCALES = '.scales';

export const isLargeMatrix = (shape: readonly number[]): boolean =>
  shape.length === 2 && sizeOf(shape) >= MIN_WEIGHTS;

/** A page has no shared memory unless it is isolated. */
const allocate = (bytes: number): ArrayBufferLike => new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(bytes);

/** Each row is rounded to whole numbers within ±127, times a scale of its own. */
export function quantizeRows({ data, shape }: Value): EightBitMatrix {
  const [rows, width] = shape;
  const codes = new Int8Array(allocate(data.length));
  const scales = new Float32Array(allocate(4 * rows));
  for (let row = 0; row < rows; row++) {
    const end = (row + 1) * width;
    let largest = 0;
    for (let at = row * width; at < end; at++) {
      const size = Math.abs(data[at]);
      if (size > largest) largest = size;
    }
    scales[row] = largest / LIMIT;
    const factor = largest > 0 ? LIMIT / largest : 0;
    for (let at = row * width; at < end; at++) codes[at] = Math.floor(data[at] * factor + 0.5);
  }
  return { shape, codes, scales };
}

/** The matrix of this name, if it is stored in 8 bits. */
export function eightBitMatrix(weights: StoredWeights, name: string): EightBitMatrix | undefined {
  const { data, shape } = weights[name] ?? {};
  if (!(data instanceof Uint8Array)) return undefined;
  const scales = weights[name + SCALES]?.data;
  if (shape.length !== 2 || !(scales instanceof Float32Array) || scales.length !== shape[0])
    throw new InputError('bad-model', `The weight "${name}" lacks its scales.`);
  return { shape, codes: new Int8Array(data.buffer, data.byteOffset, data.length), scales };
}

export function widen({ shape, codes, scales }: EightBitMatrix): Weights[string] {
  const [rows, width] = shape;
  const data = new Float32Array(allocate(4 * codes.length));
  for (let row = 0; row < rows; row++)
    for (let at = row * width; at < (row + 1) * width; at++) data[at] = codes[at] * scales[row];
  return { shape, data };
}

/** The same weights, with each large matrix in 8 bits. `Backend.compile` takes them as they are. */
export function toEightBits(weights: StoredWeights): StoredWeights {
  const stored = { ...weights };
  for (const [name, { shape, data }] of Object.entries(weights)) {
    if (!(data instanceof Float32Array) || !isLargeMatrix(shape)) continue;
    const { codes, scales } = quantizeRows({ shape, data });
    stored[name] = { shape, data: new Uint8Array(codes.buffer) };
    stored[name + SCALES] = { shape: [scales.length], data: scales };
  }
  return stored;
}

/** The inverse of `toEightBits`, but for its rounding. Weights that are floats already are not copied. */
export function toFloats(stored: StoredWeights): Weights {
  const weights = { ...stored };
  for (const name of Object.keys(stored)) {
    const matrix = eightBitMatrix(stored, name);
    if (!matrix) continue;
    weights[name] = widen(matrix);
    delete weights[name + SCALES];
  }
  return weights as Weights;
}
