import { open, writeFile, type FileHandle } from 'node:fs/promises';
import type { NamedArrays } from '../arrays.js';
import { arrayAt, damaged, readLayout, safetensorsBytes, type ReadRange } from '../safetensors.js';
import { explainFileError } from './file-errors.js';

/** One read call takes less than 2 GiB. */
const READ_BYTES = 2 ** 30;

export interface Safetensors {
  arrays: NamedArrays;
  metadata: Record<string, string>;
  /** The whole file, in the pieces in which it was read. */
  bytes: Uint8Array[];
}

/** Writes arrays in the safetensors format, and flushes them to the disk. */
export function writeSafetensors(
  file: string,
  arrays: NamedArrays,
  metadata?: Record<string, string>,
): Promise<void> {
  return writeFile(file, safetensorsBytes(arrays, metadata), { flush: true });
}

/** Reads a safetensors file. With `shared`, worker threads can use the arrays without copying them. */
export async function readSafetensors(file: string, { shared = false } = {}): Promise<Safetensors> {
  try {
    await using handle = await open(file);
    const { size } = await handle.stat();
    const bytes: Uint8Array[] = [];
    const read = async (range: Parameters<ReadRange>[0], isShared = false): Promise<ArrayBuffer> => {
      const buffer = await readRange(handle, file, range, isShared);
      bytes.push(new Uint8Array(buffer));
      return buffer;
    };
    const { places, metadata } = await readLayout(file, size, read);
    const arrays: [string, NamedArrays[string]][] = [];
    for (const place of places) arrays.push([place.name, arrayAt(file, place, await read(place, shared))]);
    return { arrays: Object.fromEntries(arrays), metadata, bytes };
  } catch (error) {
    throw explainFileError(error, file);
  }
}

export async function readRange(
  handle: FileHandle,
  file: string,
  { start, length }: { start: number; length: number },
  shared = false,
): Promise<ArrayBuffer> {
  const buffer = new (shared ? SharedArrayBuffer : ArrayBuffer)(length) as ArrayBuffer;
  for (let done = 0; done < buffer.byteLength;) {
    const part = new Uint8Array(buffer, done, Math.min(READ_BYTES, buffer.byteLength - done));
    const { bytesRead } = await handle.read(part, 0, part.length, start + done);
    if (bytesRead === 0) throw damaged(file, 'it ends early');
    done += bytesRead;
  }
  return buffer;
}
