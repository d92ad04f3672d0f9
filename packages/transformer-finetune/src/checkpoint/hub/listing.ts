import { writeAtomically } from '@covtinet/core/node';
import { listFiles, modelInfo } from '@huggingface/hub';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { isInside } from '../source-shape.js';
import type { Connection } from './connection.js';
import type { HubFile } from './download.js';

/** Hashes become file names. */
const hash = z.string().regex(/^[\da-f]{40,64}$/);
const filesSchema = z.array(z.object({ path: z.string().refine(isInside), size: z.int().min(0), hash }));

/** The files of one commit. */
export interface Listing {
  commit: string;
  files: HubFile[];
}

export const isCommit = (revision: string): boolean => /^[\da-f]{40}$/.test(revision);

/** What only we keep lies in this folder of a model's cache, so that deleting the model deletes it too. */
export const ownFolder = (cache: string): string => join(cache, 'covtinet');

export function fetchListing(connection: Connection, revision: string): Promise<Listing> {
  const { id } = connection;
  return connection.ask(async (hub) => {
    const commit = isCommit(revision)
      ? revision
      : hash.parse((await modelInfo({ ...hub, name: id, revision, additionalFields: ['sha'] })).sha);
    const entries = await Array.fromAsync(listFiles({ ...hub, repo: id, revision: commit, recursive: true }));
    const files = entries
      .filter(({ type, path }) => type === 'file' && isInside(path))
      .map(({ path, size, oid, lfs }) => ({ path, size, hash: lfs?.oid ?? oid }));
    return { commit, files: filesSchema.parse(files) };
  });
}

/** The commit that a branch or tag stood for when it was last fetched. */
export async function cachedCommit(cache: string, revision: string): Promise<string | undefined> {
  if (isCommit(revision)) return revision;
  return hash.safeParse((await readFile(join(cache, 'refs', revision), 'utf8').catch(() => '')).trim()).data;
}

/** The listing that `keepListing` kept. A commit's files never change. */
export async function keptListing(cache: string, commit: string): Promise<Listing | undefined> {
  try {
    const json = await readFile(join(ownFolder(cache), `${commit}.json`), 'utf8');
    return { commit, files: filesSchema.parse(JSON.parse(json)) };
  } catch {
    return undefined;
  }
}

/** What Python fetched of a commit. It keeps no listing. */
export async function snapshotListing(cache: string, commit: string): Promise<Listing | undefined> {
  const folder = join(cache, 'snapshots', commit);
  const files: HubFile[] = [];
  for (const path of await readdir(folder, { recursive: true }).catch(() => [])) {
    const found = await stat(join(folder, path)).catch(() => undefined);
    if (found?.isFile()) files.push({ path: path.replaceAll(sep, '/'), size: found.size, hash: commit });
  }
  return files.length > 0 ? { commit, files } : undefined;
}

/** Lets `revision` be found with no hub. A cache that cannot be written still serves what it has. */
export async function keepListing(
  cache: string,
  revision: string,
  { commit, files }: Listing,
): Promise<void> {
  const write = (path: string, content: string): Promise<void> =>
    writeAtomically(path, (temporary) => writeFile(temporary, content)).catch(() => undefined);
  if (!(await keptListing(cache, commit)))
    await write(join(ownFolder(cache), `${commit}.json`), JSON.stringify(files));
  if ((await cachedCommit(cache, revision)) !== commit) await write(join(cache, 'refs', revision), commit);
}
