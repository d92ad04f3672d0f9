import { InputError, sizeOf } from '@covtinet/core';
import { damaged, readLayout, type RawTensor, type TensorPlace } from '@covtinet/core/node';
import type { Weights } from '@covtinet/tensor';
import { z } from 'zod';
import { joinRanges, openByteFile, type ByteFile, type Range } from './byte-file.js';
import { parseFile, requireFile, type Source } from './source.js';

type Shapes = ReadonlyMap<string, readonly number[]>;

const FILES = [
  'model.safetensors',
  'model.safetensors.index.json',
  'pytorch_model.bin',
  'pytorch_model.bin.index.json',
];
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** Each writes a buffer's numbers to `out`. */
const WIDENERS: Record<string, (buffer: ArrayBuffer, out: Float32Array) => void> = {
  F64: (buffer, out) => out.set(new Float64Array(buffer)),
  BF16(buffer, out) {
    const [from, to] = [new Uint16Array(buffer), new Uint32Array(out.buffer)];
    for (let at = 0; at < from.length; at++) to[at] = from[at] << 16;
  },
  F16: (buffer, out) => out.set(new Float16Array(buffer)),
};

/** The one file of a checkpoint's weights, or its shards. */
export async function weightFileNames(source: Source): Promise<string[]> {
  const first = requireFile(source, ...FILES);
  if (!first.endsWith('.json')) return [first];
  const { weight_map } = await parseFile(source, first, (bytes) =>
    indexSchema.parse(JSON.parse(bytes.toString())),
  );
  return [...new Set(Object.values(weight_map))].map((shard) => requireFile(source, shard));
}

/**
 * Reads the `required` weights, and those of the `optional` that the checkpoint has, into shared memory.
 * Its names may lack `prefix`, and may call a norm's weight and bias gamma and beta. Of a matrix that `rows`
 * names, only the rows that it lists in ascending order are read.
 */
export async function readWeights(
  source: Source,
  prefix: string,
  required: Shapes,
  optional: Shapes,
  rows: Record<string, readonly number[]> = {},
): Promise<Weights> {
  const shapes = new Map([...optional, ...required]);
  const ourName = (theirs: string): string | undefined => {
    const name = theirs.replace(/\.gamma$/, '.weight').replace(/\.beta$/, '.bias');
    return [name, `${prefix}.${name}`].find((candidate) => shapes.has(candidate));
  };
  const wanted = (name: string): boolean => ourName(name) !== undefined;

  const weights: Weights = {};
  for (const name of await weightFileNames(source)) {
    const isSafetensors = name.endsWith('.safetensors');
    const file =
      isSafetensors && source.parts && Object.keys(rows).length > 0
        ? await source.parts(name)
        : await openByteFile(await source.path(name));
    try {
      const places = isSafetensors
        ? (await readLayout(file.name, file.size, file.read)).places.filter((place) => wanted(place.name))
        : await (await import('./pytorch-file.js')).pytorchLayout(file.name, wanted);
      for (const place of places) requireShape(place, shapes.get(ourName(place.name)!)!, file.name);
      await file.prepare?.(places.flatMap((place) => rangesOf(place, rows[ourName(place.name)!])));
      for (const place of places)
        weights[ourName(place.name)!] = await readTensor(file, place, rows[ourName(place.name)!]);
    } finally {
      await file.close();
    }
  }
  const missing = [...required.keys()].filter((name) => !weights[name]);
  if (missing.length === 0) return weights;
  throw new InputError(
    'bad-model',
    `The checkpoint lacks ${missing.length} of the weights that are needed, such as "${missing[0]}".`,
    { file: source.name },
  );
}

function requireShape({ name, shape }: TensorPlace, expected: readonly number[], file: string): void {
  if (shape.join() === expected.join()) return;
  throw new InputError(
    'bad-model',
    `"${name}" has the shape [${shape.join(', ')}], but config.json makes it [${expected.join(', ')}].`,
    { file },
  );
}

/** The bytes that hold some `rows` of a matrix, or all of a tensor. */
function rangesOf({ start, length, shape, isTransposed }: TensorPlace, rows?: readonly number[]): Range[] {
  if (!rows || isTransposed) return [{ start, length }];
  const rowBytes = length / shape[0];
  return joinRanges(rows.map((row) => ({ start: start + row * rowBytes, length: rowBytes })));
}

async function readTensor(
  file: ByteFile,
  place: TensorPlace,
  rows?: readonly number[],
): Promise<Weights[string]> {
  const numbers = async (range: Range, shape: number[]): Promise<Float32Array> =>
    numbersOf({ ...place, shape, buffer: await file.read(range) }, place.name, file.name);
  if (!rows) return { shape: place.shape, data: await numbers(place, place.shape) };
  const [height, width] = place.shape;
  const data = new Float32Array(new SharedArrayBuffer(4 * rows.length * width));
  if (place.isTransposed) {
    const whole = await numbers(place, place.shape);
    rows.forEach((row, index) => data.set(whole.subarray(row * width, (row + 1) * width), index * width));
  } else {
    let filled = 0;
    for (const range of rangesOf(place, rows)) {
      const part = await numbers(range, [range.length / (place.length / height), width]);
      data.set(part, filled);
      filled += part.length;
    }
  }
  return { shape: [rows.length, width], data };
}

function numbersOf(
  { dtype, shape, buffer, isTransposed }: RawTensor,
  name: string,
  file: string,
): Float32Array {
  const fresh = (): Float32Array => new Float32Array(new SharedArrayBuffer(4 * sizeOf(shape)));
  if (dtype !== 'F32' && !WIDENERS[dtype])
    throw new InputError('bad-model', `"${name}" holds ${dtype}, not floating-point numbers.`, { file });
  const data = dtype === 'F32' ? new Float32Array(buffer) : fresh();
  WIDENERS[dtype]?.(buffer, data);
  for (let at = 0; at < data.length; at++)
    if (!Number.isFinite(data[at])) throw damaged(file, `"${name}" holds NaN or infinity`);
  if (!isTransposed) return data;
  const [[rows, columns], upright] = [shape, fresh()];
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      upright[row * columns + column] = data[column * rows + row];
  return upright;
}
