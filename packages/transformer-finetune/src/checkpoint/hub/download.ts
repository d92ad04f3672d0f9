import { InputError, note, type RunControl } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { createHash } from 'node:crypto';
import { constants, mkdir, open, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { requireSuccess, type Connection } from './connection.js';

/** A file of a model, as the hub lists it. */
export interface HubFile {
  path: string;
  size: number;
  /** Git's SHA-1 of a small file, or the SHA-256 of a large one. */
  hash: string;
}

/** Smaller downloads pass in silence. */
const ANNOUNCED_BYTES = 1e6;

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

export const isWhole = (path: string, { size }: HubFile): Promise<boolean> =>
  stat(path).then(
    (found) => found.size === size,
    () => false,
  );

/** States a download's size, and gives the function to tell how many of its bytes are here. */
export function announce(control: RunControl, what: string, bytes: number, had = 0): (done: number) => void {
  if (bytes < ANNOUNCED_BYTES) return () => undefined;
  const total = megabytes(bytes);
  note(
    control,
    `Downloading ${what}: ${total} MB${had > 0 ? `, of which ${megabytes(had)} MB came earlier` : ''}.`,
  );
  let shown: number | undefined;
  return (done) => {
    if (megabytes(done) === shown) return;
    shown = megabytes(done);
    control.onProgress?.({ type: 'progress', stage: 'Downloading', done: shown, total, unit: 'MB' });
  };
}

/**
 * Fetches a file to `blob`, going on from what an earlier try left, and checks it against its hash. Two runs may
 * do so at once with no lock, since both write the same bytes to the same places.
 */
export async function download(
  connection: Connection,
  url: string,
  file: HubFile,
  blob: string,
): Promise<void> {
  const partial = `${blob}.partial`;
  let handle: FileHandle | undefined;
  try {
    await mkdir(dirname(blob), { recursive: true });
    handle = await open(partial, constants.O_RDWR | constants.O_CREAT);
    const had = (await handle.stat()).size;
    await fill(connection, url, file, { handle, partial, had });
    if (await hasHash(handle, file)) {
      await handle.sync();
      return await rename(partial, blob).catch(async (error: unknown) => {
        if (!(await isWhole(blob, file))) throw error;
      });
    }
    await rm(partial, { force: true });
    if (had > 0) return await download(connection, url, file, blob);
    throw new InputError('download-failed', `${file.path} arrived incomplete or damaged.`, {
      file: connection.id,
      remedy: 'Try again.',
    });
  } catch (error) {
    throw explainFileError(error, blob);
  } finally {
    await handle?.close();
  }
}

async function fill(
  connection: Connection,
  url: string,
  { path, size }: HubFile,
  { handle, partial, had }: { handle: FileHandle; partial: string; had: number },
): Promise<void> {
  if (had >= size) return;
  let done = had;
  let before = had;
  let report: ReturnType<typeof announce> | undefined;
  await connection.persist(
    async () => {
      report ??= announce(connection.control, `${path} of ${connection.id}`, size, had);
      before = done;
      const headers = done > 0 ? { range: `bytes=${done}-` } : undefined;
      const response = await requireSuccess(await connection.request(url, { headers }));
      // A server that ignores the range starts over.
      let position = response.status === 206 ? done : 0;
      for await (const piece of response.body as AsyncIterable<Uint8Array>) {
        await handle
          .write(piece, 0, piece.length, position)
          .catch((error: unknown) => Promise.reject(explainFileError(error, partial)));
        position += piece.length;
        done = Math.max(done, position);
        if (done > size) return;
        report(done);
      }
      if (done < size) throw new Error('it ended early');
    },
    () => done > before,
  );
}

async function hasHash(handle: FileHandle, { size, hash }: HubFile): Promise<boolean> {
  const digest = hash.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  for await (const piece of handle.createReadStream({ start: 0, autoClose: false, highWaterMark: 2 ** 22 }))
    digest.update(piece);
  return digest.digest('hex') === hash;
}
