// Keeps files in the cache that Python's huggingface_hub uses too: blobs by hash, and snapshots that link to them.
import { InputError, note, type RunControl } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { getRepoFolderName } from '@huggingface/hub';
import { mkdir, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, posix, relative } from 'node:path';
import { openByteFile } from '../byte-file.js';
import type { HubReference, Source } from '../source-shape.js';
import { Connection } from './connection.js';
import { download, isWhole, type HubFile } from './download.js';
import {
  cachedCommit,
  fetchListing,
  isCommit,
  keepListing,
  keptListing,
  ownFolder,
  snapshotListing,
  type Listing,
} from './listing.js';
import { fileInPieces, piecesIn } from './pieces.js';
import { hubSettings } from './settings.js';

export async function hubSource(
  { id, folder, revision }: HubReference,
  control: RunControl,
): Promise<Source> {
  const settings = await hubSettings();
  const connection = new Connection(id, settings, control);
  const cache = join(settings.cache, getRepoFolderName({ name: id, type: 'model' }));
  const { listing, isFetched, hasServed } = await findListing(connection, cache, revision);
  const { commit } = listing;
  const files = new Map(listing.files.map((file) => [file.path, file]));

  const fileOf = (name: string): HubFile => files.get(posix.join(folder, name))!;
  const linkOf = ({ path }: HubFile): string => join(cache, 'snapshots', commit, path);
  const blobOf = ({ hash }: HubFile): string => join(cache, 'blobs', hash);
  const piecesOf = ({ hash }: HubFile): string => join(ownFolder(cache), hash);
  const urlOf = ({ path }: HubFile): string =>
    `${settings.endpoint}/${id}/resolve/${commit}/${path.split('/').map(encodeURIComponent).join('/')}`;
  const isHere = async (file: HubFile): Promise<boolean> =>
    (await isWhole(linkOf(file), file)) || isWhole(blobOf(file), file);

  async function fetchWhole(file: HubFile): Promise<string> {
    const link = linkOf(file);
    const blob = blobOf(file);
    if (await isWhole(link, file)) return link;
    // Another commit may have brought the same bytes.
    if (!(await isWhole(blob, file))) await download(connection, urlOf(file), file, blob);
    try {
      await mkdir(dirname(link), { recursive: true });
      if (!(await isWhole(link, file))) await rm(link, { force: true });
      // Windows lets few users make links.
      await symlink(relative(dirname(link), blob), link).catch(
        async () => (await isWhole(link, file)) || rename(blob, link),
      );
    } catch (error) {
      throw explainFileError(error, link);
    }
    return link;
  }

  return {
    name: posix.join(id, folder),
    version: commit,
    has: (name) => fileOf(name) !== undefined,
    path: (name) => fetchWhole(fileOf(name)),
    async parts(name) {
      const file = fileOf(name);
      if (await isHere(file)) return openByteFile(await fetchWhole(file));
      return fileInPieces(connection, {
        url: urlOf(file),
        file,
        folder: piecesOf(file),
        fetchWhole: () => fetchWhole(file),
      });
    },
    async bytesToFetch(name) {
      const file = fileOf(name);
      const isCached = (await isHere(file)) || (hasServed && (await piecesIn(piecesOf(file))).length > 0);
      return isCached ? 0 : file.size;
    },
    async requireHub() {
      if (!isFetched) await fetchListing(connection, commit);
    },
    // Only a whole snapshot is named, so an interrupted update leaves the earlier one in use offline.
    async complete() {
      if (isFetched) await keepListing(cache, revision, listing);
    },
  };
}

/** `hasServed` says that a model was read from this commit before. Then a pinned one needs no hub. */
async function findListing(
  connection: Connection,
  cache: string,
  revision: string,
): Promise<{ listing: Listing; isFetched: boolean; hasServed: boolean }> {
  const commit = await cachedCommit(cache, revision);
  const kept = commit ? await keptListing(cache, commit) : undefined;
  if (kept && isCommit(revision)) return { listing: kept, isFetched: false, hasServed: true };
  try {
    const listing = await fetchListing(connection, revision);
    return { listing, isFetched: true, hasServed: listing.commit === kept?.commit };
  } catch (error) {
    const listing = error instanceof InputError && commit && (kept ?? (await snapshotListing(cache, commit)));
    if (!listing) throw error;
    if (!connection.settings.isOffline)
      note(connection.control, `The hub did not serve ${connection.id}, so the copy in the cache is used.`);
    return { listing, isFetched: false, hasServed: Boolean(kept) };
  }
}
