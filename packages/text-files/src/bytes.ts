import { InputError } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { peek } from './peek.js';

/** Large enough to hide the cost of a read, and small enough that V8 does not keep its text as a large object. */
const CHUNK_BYTES = 1 << 16;

async function* unpack(open: () => AsyncIterable<Buffer>, file: string): AsyncGenerator<Buffer> {
  try {
    const { head, all } = await peek(open(), ([first, second]) => {
      return first !== undefined && (first.length > 1 || first[0] !== 0x1f || second !== undefined);
    });
    const [first, second] = Buffer.concat(head.map((chunk) => chunk.subarray(0, 2)));
    if (first !== 0x1f || second !== 0x8b) return yield* all;
    const packed = Readable.from(all, { objectMode: false });
    // An error reaches the reader through the last stream, so the callback has nothing to do.
    yield* pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith?.('Z_')) throw explainFileError(error, file);
    throw new InputError('bad-file', 'This gzip file is cut short or damaged.', {
      file,
      remedy: 'Download or compress it again.',
      cause: error,
    });
  }
}

/** A file's bytes, unpacked if they are gzip, whatever its name. */
export function openBytes(path: string): AsyncIterable<Buffer> {
  return unpack(() => createReadStream(path, { highWaterMark: CHUNK_BYTES }), path);
}

async function* asBuffers(stream: AsyncIterable<string | Uint8Array>): AsyncGenerator<Buffer> {
  for await (const chunk of stream) {
    if (chunk.length > 0) yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
  }
}

/** An open file or stream. */
export interface Source {
  name: string;
  /** The first bytes, to tell formats apart. */
  head: Buffer;
  /** All the bytes. They can be read once. */
  bytes: AsyncIterable<Buffer>;
  /** The bytes once more. A pipe has no second reading. */
  again?: () => AsyncIterable<Buffer>;
  /** Whether the `split` option chose this among others. */
  isSplit?: boolean;
  close(): Promise<unknown>;
}

/** Text that is made here, as a source. */
export async function sourceOf(name: string, text: AsyncIterable<string>): Promise<Source> {
  const { head, all, close } = await peek(asBuffers(text), (chunks) => chunks.length > 0);
  return { name, head: head[0] ?? Buffer.alloc(0), bytes: all, close };
}

export async function openSource(input: string | Readable): Promise<Source> {
  const isPath = typeof input === 'string';
  const name = isPath ? input : input === process.stdin ? 'stdin' : 'stream';
  const bytes = isPath ? openBytes(input) : unpack(() => asBuffers(input), name);
  const { head, all, close } = await peek(bytes, (chunks) => chunks.length > 0);
  const again = isPath && (await stat(input)).isFile() ? () => openBytes(input) : undefined;
  return { name, head: head[0] ?? Buffer.alloc(0), bytes: all, again, close };
}
