import { open, stat, type FileHandle } from 'node:fs/promises';

/** The bytes of a file, unzipped if need be. */
export interface ByteSource {
  /** Known only for a plain file, which can then be read at any position; others only forwards. */
  size?: number;
  /** Resolves to the count of bytes read, which is 0 at the end. */
  read(target: Uint8Array, position: number): Promise<number>;
  close(): Promise<unknown>;
}

const GZIP_MAGIC = 0x1f8b;

export async function openSource(path: string): Promise<ByteSource> {
  const status = await stat(path);
  if (!status.isFile()) return streamSource(path);
  const handle = await open(path);
  const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0);
  if (buffer.readUInt16BE() !== GZIP_MAGIC) return fileSource(handle, status.size);
  await handle.close();
  return streamSource(path);
}

function fileSource(handle: FileHandle, size: number): ByteSource {
  return {
    size,
    read: async (target, position) => (await handle.read(target, 0, target.length, position)).bytesRead,
    close: () => handle.close(),
  };
}

async function streamSource(path: string): Promise<ByteSource> {
  const { openBytes } = await import('@covtinet/text-files');
  const chunks = openBytes(path)[Symbol.asyncIterator]();
  let chunk: Uint8Array = new Uint8Array(0);
  let start = 0;
  return {
    async read(target, position) {
      while (position >= start + chunk.length) {
        const next = await chunks.next();
        if (next.done) return 0;
        start += chunk.length;
        chunk = next.value;
      }
      const part = chunk.subarray(position - start, position - start + target.length);
      target.set(part);
      return part.length;
    },
    close: async () => chunks.return?.(),
  };
}
