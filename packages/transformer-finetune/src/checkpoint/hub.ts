// Keeps files in the cache that Python's huggingface_hub uses too: blobs by hash, and snapshots that link to them.
import { InputError, note, type RunControl } from '@covtinet/core';
import { writeAtomically } from '@covtinet/core/node';
import { getHFHubCachePath, getRepoFolderName, HubApiError, listFiles, modelInfo } from '@huggingface/hub';
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { z } from 'zod';
import type { Source } from './source.js';

/** Hashes become file names. */
const hash = z.string().regex(/^[\da-f]{40,64}$/);
const entrySchema = z.object({
  path: z.string(),
  size: z.int(),
  oid: hash,
  lfs: z.object({ oid: hash }).optional(),
});
type Entry = z.output<typeof entrySchema>;

interface Connection {
  hubUrl: string;
  accessToken?: string;
  fetch: typeof fetch;
}

export async function hubSource(id: string, control: RunControl): Promise<Source> {
  const cache = join(getHFHubCachePath(), getRepoFolderName({ name: id, type: 'model' }));
  const [reference, snapshots] = [join(cache, 'refs', 'main'), join(cache, 'snapshots')];
  const cached = async (refusal: InputError): Promise<Source> => {
    try {
      const commit = hash.parse((await readFile(reference, 'utf8')).trim());
      const files = await readdir(join(snapshots, commit));
      return {
        name: id,
        version: commit,
        has: (file) => files.includes(file),
        path: async (file) => join(snapshots, commit, file),
      };
    } catch {
      throw refusal;
    }
  };
  if (/^(1|true|on|yes)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    const remedy = 'Unset it for one run, or give a folder.';
    return cached(
      new InputError('download-failed', 'This model is not in the cache, and HF_HUB_OFFLINE is set.', {
        file: id,
        remedy,
      }),
    );
  }

  const connection = await connect(control);
  const entries = new Map<string, Entry>();
  let commit: string;
  try {
    commit = hash.parse(
      (await modelInfo({ ...connection, name: id, revision: 'main', additionalFields: ['sha'] })).sha,
    );
    for await (const entry of listFiles({ ...connection, repo: id, revision: commit }))
      if (entry.type === 'file') entries.set(entry.path, entrySchema.parse(entry));
  } catch (error) {
    const source = await cached(explain(error, id, control));
    note(control, `The hub did not serve ${id}, so the copy in the cache is used.`);
    return source;
  }
  return {
    name: id,
    version: commit,
    has: (file) => entries.has(file),
    async path(file) {
      const entry = entries.get(file)!;
      const [link, blob] = [join(snapshots, commit, file), join(cache, 'blobs', entry.lfs?.oid ?? entry.oid)];
      const isWhole = (path: string): Promise<boolean> =>
        stat(path).then(
          ({ size }) => size === entry.size,
          () => false,
        );
      if (await isWhole(link)) return link;
      const url = `${connection.hubUrl}/${id}/resolve/${commit}/${encodeURIComponent(file)}`;
      await writeAtomically(blob, (temporary) =>
        writeFile(temporary, download(connection, id, url, entry, control), { flush: true }),
      );
      await mkdir(dirname(link), { recursive: true });
      await rm(link, { force: true });
      // Windows lets few users make links.
      await symlink(relative(dirname(link), blob), link).catch(
        async () => (await isWhole(link)) || rename(blob, link),
      );
      return link;
    },
    // Only a whole snapshot is named, so an interrupted update leaves the earlier one in use offline.
    async complete() {
      if ((await readFile(reference, 'utf8').catch(() => '')) !== commit)
        await writeAtomically(reference, (temporary) => writeFile(temporary, commit));
    },
  };
}

async function connect({ signal }: RunControl): Promise<Connection> {
  const { HF_ENDPOINT, HF_TOKEN, HF_TOKEN_PATH, HF_HOME } = process.env;
  const tokenFile = HF_TOKEN_PATH ?? join(HF_HOME ?? dirname(getHFHubCachePath()), 'token');
  const token = HF_TOKEN || (await readFile(tokenFile, 'utf8').catch(() => ''));
  return {
    hubUrl: (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, ''),
    accessToken: token.trim() || undefined,
    fetch: (url, init) => fetch(url, { ...init, signal }),
  };
}

/** The bytes of a file. It throws at the end if they do not have the hash that the hub lists. */
async function* download(
  connection: Connection,
  id: string,
  url: string,
  entry: Entry,
  control: RunControl,
): AsyncGenerator<Uint8Array> {
  const { path, size, oid, lfs } = entry;
  const digest = lfs ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  let done = 0;
  try {
    const { accessToken } = connection;
    const response = await connection.fetch(url, {
      headers: accessToken ? { authorization: `Bearer ${accessToken}` } : {},
    });
    if (!response.ok) throw new HubApiError(url, response.status);
    for await (const piece of response.body as AsyncIterable<Uint8Array>) {
      if ((done += piece.length) > size) break;
      digest.update(piece);
      yield piece;
      if (lfs)
        control.onProgress?.({
          type: 'progress',
          stage: `Downloading ${path}`,
          done: Math.round(done / 1e6),
          total: Math.round(size / 1e6),
          unit: 'MB',
        });
    }
  } catch (error) {
    throw explain(error, id, control);
  }
  if (done !== size || digest.digest('hex') !== (lfs?.oid ?? oid))
    throw new InputError('download-failed', `${path} arrived incomplete or damaged.`, {
      file: id,
      remedy: 'Try again.',
    });
}

function explain(error: unknown, id: string, { signal }: RunControl): InputError {
  signal?.throwIfAborted();
  const status = error instanceof HubApiError ? error.statusCode : undefined;
  if (status && [401, 403, 404].includes(status)) {
    return new InputError(
      'download-failed',
      `There is no such folder, and the hub has no such model or keeps it gated or private (HTTP ${status}).`,
      {
        file: id,
        remedy: 'Check the name. For a gated model, accept its terms on the hub and set HF_TOKEN.',
      },
    );
  }
  const { message, cause } = error as Error & { cause?: Error };
  const reason = status
    ? `HTTP ${status}`
    : error instanceof z.ZodError
      ? 'its answer was not understood'
      : (cause?.message ?? message);
  return new InputError(
    'download-failed',
    `The download from the hub failed or was interrupted (${reason}).`,
    {
      file: id,
      remedy: 'Check the connection, HF_ENDPOINT and HF_TOKEN, and try again.',
      cause: error,
    },
  );
}
