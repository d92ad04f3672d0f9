// The safetensors format, apart from files: a header's length, a JSON header, and the arrays end to end.
import { z } from 'zod';
import { sizeOf, type NamedArrays, type NumberArray, type ShapedArray } from './arrays.js';
import { InputError } from './errors.js';

const ARRAY_TYPES = { F32: Float32Array, I32: Int32Array, F16: Uint16Array, U8: Uint8Array };
type Dtype = keyof typeof ARRAY_TYPES;
export const ELEMENT_BYTES: Record<string, number> = {
  F64: 8,
  I64: 8,
  F32: 4,
  I32: 4,
  F16: 2,
  BF16: 2,
  I16: 2,
  U8: 1,
  I8: 1,
  BOOL: 1,
};
const DTYPES = Object.keys(ARRAY_TYPES) as Dtype[];

/** The format's own limit on its JSON header. */
export const MAX_HEADER_BYTES = 100_000_000;

const count = z.int().nonnegative();
const headerSchema = z
  .object({ __metadata__: z.record(z.string(), z.string()).optional() })
  .catchall(z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) }));

/** A tensor as a file holds it. `dtype` is safetensors' name for its type. */
export interface RawTensor {
  dtype: string;
  shape: number[];
  buffer: ArrayBuffer;
  /** Whether a matrix lies column by column. */
  isTransposed?: boolean;
}

/** Where a tensor's bytes lie in its file. */
export interface TensorPlace extends Omit<RawTensor, 'buffer'> {
  name: string;
  start: number;
  length: number;
}

export function bytesOf(data: NumberArray): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** A safetensors file, in pieces that share the arrays' memory. */
export function safetensorsBytes(arrays: NamedArrays, metadata?: Record<string, string>): Uint8Array[] {
  // Widest elements first keeps every array aligned for readers that map the file.
  const entries = Object.entries(arrays).sort(
    ([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT,
  );
  const header: Record<string, unknown> = { __metadata__: metadata };
  let offset = 0;
  for (const [name, { shape, data }] of entries) {
    const dtype = DTYPES.find((type) => data instanceof ARRAY_TYPES[type]);
    header[name] = { dtype, shape, data_offsets: [offset, (offset += data.byteLength)] };
  }
  const json = new TextEncoder().encode(JSON.stringify(header));
  const head = new Uint8Array(8 + Math.ceil(json.length / 8) * 8).fill(' '.charCodeAt(0));
  new DataView(head.buffer).setBigUint64(0, BigInt(head.length - 8), true);
  head.set(json, 8);
  return [head, ...entries.map(([, { data }]) => bytesOf(data))];
}

export type ReadRange = (range: { start: number; length: number }) => Promise<ArrayBuffer>;

/** Where each tensor lies in a safetensors file of `size` bytes, which `read` may fetch from anywhere. */
export async function readLayout(
  file: string,
  size: number,
  read: ReadRange,
): Promise<{ places: TensorPlace[]; metadata: Record<string, string> }> {
  const { start, header } = await readHeader(file, size, read);
  const { __metadata__: metadata = {}, ...rest } = header;
  const places = Object.entries(rest)
    .map(([name, { data_offsets: range, ...tensor }]) => ({
      name,
      start: start + range[0],
      length: range[1] - range[0],
      ...tensor,
    }))
    .sort((a, b) => a.start - b.start || a.length - b.length);
  let position = start;
  for (const { name, dtype, shape, start, length } of places) {
    if (!Object.hasOwn(ELEMENT_BYTES, dtype)) throw damaged(file, `"${name}" has a type that cannot be read`);
    if (start !== position || length !== sizeOf(shape) * ELEMENT_BYTES[dtype])
      throw damaged(file, `"${name}" is not where its shape puts it`);
    position += length;
    if (position > size) throw damaged(file, `it ends inside "${name}"`);
  }
  if (position < size) throw damaged(file, 'it goes on after its last tensor');
  return { places, metadata };
}

async function readHeader(
  file: string,
  size: number,
  read: ReadRange,
): Promise<{ start: number; header: z.output<typeof headerSchema> }> {
  const length = Number(new DataView(await read({ start: 0, length: 8 })).getBigUint64(0, true));
  if (length > Math.min(MAX_HEADER_BYTES, size - 8))
    throw damaged(file, 'its header is longer than the file');
  const text = new TextDecoder().decode(await read({ start: 8, length }));
  try {
    return { start: 8 + length, header: headerSchema.parse(JSON.parse(text)) };
  } catch {
    throw damaged(file, 'its header is not valid');
  }
}

/** The array of a tensor whose bytes lie in `buffer` from `offset` on, which suits the width of its elements. */
export function arrayAt(
  file: string,
  { name, dtype, shape }: TensorPlace,
  buffer: ArrayBufferLike,
  offset = 0,
): ShapedArray {
  if (!DTYPES.includes(dtype as Dtype)) throw damaged(file, `"${name}" has the type ${dtype}`);
  return { shape, data: new ARRAY_TYPES[dtype as Dtype](buffer as ArrayBuffer, offset, sizeOf(shape)) };
}

export function damaged(file: string, detail: string): InputError {
  return new InputError('bad-model', `This file is truncated or damaged: ${detail}.`, {
    file,
    remedy: 'Copy it again. If it is from the hub, delete it and it is fetched anew.',
  });
}
