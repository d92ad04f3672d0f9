import { open, writeFile, type FileHandle } from 'node:fs/promises';
import { z } from 'zod';
import { sizeOf, type NamedArrays, type NumberArray } from '../arrays.js';
import { InputError } from '../errors.js';
import { explainFileError } from './file-errors.js';

const ARRAY_TYPES = { F32: Float32Array, I32: Int32Array, F16: Uint16Array, U8: Uint8Array };
type Dtype = keyof typeof ARRAY_TYPES;
const DTYPES = Object.keys(ARRAY_TYPES) as Dtype[];

/** The format's own limit on its JSON header. */
const MAX_HEADER_BYTES = 100_000_000;
/** One read call takes less than 2 GiB. */
const READ_BYTES = 2 ** 30;

const count = z.int().nonnegative();
const headerSchema = z
  .object({ __metadata__: z.record(z.string(), z.string()).optional() })
  .catchall(
    z.object({ dtype: z.enum(DTYPES), shape: z.array(count), data_offsets: z.tuple([count, count]) }),
  );

export interface Safetensors {
  arrays: NamedArrays;
  metadata: Record<string, string>;
}

export function bytesOf(data: NumberArray): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** Writes arrays in the safetensors format, and flushes them to the disk. */
export async function writeSafetensors(
  file: string,
  arrays: NamedArrays,
  metadata?: Record<string, string>,
): Promise<void> {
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
  const json = Buffer.from(JSON.stringify(header));
  const head = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, ' ');
  head.writeBigUInt64LE(BigInt(head.length - 8));
  json.copy(head, 8);
  await writeFile(file, [head, ...entries.map(([, { data }]) => bytesOf(data))], { flush: true });
}

/** Reads a safetensors file. With `shared`, worker threads can use the arrays without copying them. */
export async function readSafetensors(file: string, { shared = false } = {}): Promise<Safetensors> {
  let handle: FileHandle | undefined;
  try {
    handle = await open(file);
    const { size } = await handle.stat();
    const { start, header } = await readHeader(handle, file, size);
    const { __metadata__: metadata = {}, ...entries } = header;
    const arrays: [string, NamedArrays[string]][] = [];
    let position = 0;
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries).sort(
      ([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0] || a.data_offsets[1] - b.data_offsets[1],
    )) {
      const [begin, end] = data_offsets;
      const Type = ARRAY_TYPES[dtype];
      if (begin !== position || end - begin !== sizeOf(shape) * Type.BYTES_PER_ELEMENT) {
        throw damaged(file, `"${name}" is not where its shape puts it`);
      }
      if (start + end > size) throw damaged(file, `it ends inside "${name}"`);
      const buffer = new (shared ? SharedArrayBuffer : ArrayBuffer)(end - begin) as ArrayBuffer;
      await fill(handle, file, buffer, start + begin);
      arrays.push([name, { shape, data: new Type(buffer) }]);
      position = end;
    }
    return { arrays: Object.fromEntries(arrays), metadata };
  } catch (error) {
    throw explainFileError(error, file);
  } finally {
    await handle?.close();
  }
}

async function readHeader(
  handle: FileHandle,
  file: string,
  size: number,
): Promise<{ start: number; header: z.output<typeof headerSchema> }> {
  const length = Number(new DataView(await fill(handle, file, new ArrayBuffer(8), 0)).getBigUint64(0, true));
  if (length > Math.min(MAX_HEADER_BYTES, size - 8))
    throw damaged(file, 'its header is longer than the file');
  const text = Buffer.from(await fill(handle, file, new ArrayBuffer(length), 8)).toString();
  try {
    return { start: 8 + length, header: headerSchema.parse(JSON.parse(text)) };
  } catch {
    throw damaged(file, 'its header is not valid');
  }
}

async function fill(
  handle: FileHandle,
  file: string,
  buffer: ArrayBuffer,
  position: number,
): Promise<ArrayBuffer> {
  for (let done = 0; done < buffer.byteLength;) {
    const part = new Uint8Array(buffer, done, Math.min(READ_BYTES, buffer.byteLength - done));
    const { bytesRead } = await handle.read(part, 0, part.length, position + done);
    if (bytesRead === 0) throw damaged(file, 'it ends early');
    done += bytesRead;
  }
  return buffer;
}

function damaged(file: string, detail: string): InputError {
  return new InputError('bad-model', `This file is truncated or damaged: ${detail}.`, {
    file,
    remedy: 'Copy it again, or train the model again.',
  });
}
