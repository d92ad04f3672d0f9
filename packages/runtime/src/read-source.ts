import { InputError } from '@covtinet/core';
import type { BundleSource } from './model.js';

export interface NamedBytes {
  bytes: Uint8Array;
  /** What messages call them. */
  name?: string;
}

/** A query may hold a signature, which no message should. */
const withoutQuery = (address: string | URL): string => String(address).replace(/[?#].*/s, '');

async function downloading<Result>(work: Promise<Result>, name?: string): Promise<Result> {
  return work.catch((cause: unknown) => {
    throw new InputError('download-failed', 'The bundle could not be downloaded.', { file: name, cause });
  });
}

export async function readSource(source: BundleSource): Promise<NamedBytes> {
  if (typeof source === 'string' || source instanceof URL)
    return readSource(await downloading(fetch(source), withoutQuery(source)));
  if (ArrayBuffer.isView(source))
    return { bytes: new Uint8Array(source.buffer, source.byteOffset, source.byteLength) };
  if (source instanceof ArrayBuffer) return { bytes: new Uint8Array(source) };
  if (source instanceof Blob) return { bytes: new Uint8Array(await source.arrayBuffer()) };
  if (typeof source?.arrayBuffer !== 'function')
    throw new InputError('bad-option', 'Give a bundle as a Uint8Array, ArrayBuffer, Blob, Response or URL.');
  const name = withoutQuery(source.url) || undefined;
  if (!source.ok)
    throw new InputError('download-failed', `The server answered ${source.status}.`, { file: name });
  return { bytes: new Uint8Array(await downloading(source.arrayBuffer(), name)), name };
}
