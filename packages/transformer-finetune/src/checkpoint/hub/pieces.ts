// Most of a multilingual checkpoint is word rows that one language never reads. So such a file is fetched in
// ranges, and each is kept as a file named `<start>-<length>`.
import { explainFileError } from '@covtinet/core/node';
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { joinRanges, openByteFile, type ByteFile, type Range } from '../byte-file.js';
import { requireSuccess, type Connection } from './connection.js';
import { announce, type HubFile } from './download.js';

/** It is quicker to fetch this many unwanted bytes than to ask again. */
const GAP_BYTES = 2 ** 15;
/** The most that an interruption loses of each request. */
const PIECE_BYTES = 2 ** 22;
const PARALLEL_REQUESTS = 12;

const endOf = ({ start, length }: Range): number => start + length;
const bytesIn = (ranges: readonly Range[]): number => ranges.reduce((total, { length }) => total + length, 0);

/** The pieces in `folder`, in ascending order of both start and end. */
export async function piecesIn(folder: string): Promise<Range[]> {
  const found = (await readdir(folder).catch(() => []))
    .filter((name) => /^\d+-\d+$/.test(name))
    .map((name) => name.split('-').map(Number))
    .map(([start, length]) => ({ start, length }))
    .sort((a, b) => a.start - b.start || b.length - a.length);
  const pieces: Range[] = [];
  for (const piece of found)
    if (pieces.length === 0 || endOf(piece) > endOf(pieces.at(-1)!)) pieces.push(piece);
  return pieces;
}

/** The pieces that overlap `range`. */
function overlapping(pieces: readonly Range[], range: Range): Range[] {
  let first = 0;
  for (let last = pieces.length; first < last;) {
    const middle = (first + last) >>> 1;
    if (endOf(pieces[middle]) <= range.start) first = middle + 1;
    else last = middle;
  }
  let end = first;
  while (end < pieces.length && pieces[end].start < endOf(range)) end++;
  return pieces.slice(first, end);
}

/** The parts of `range` that no piece holds. */
function lacking(pieces: readonly Range[], range: Range): Range[] {
  const gaps: Range[] = [];
  let start = range.start;
  for (const piece of [...overlapping(pieces, range), { start: endOf(range), length: 0 }]) {
    if (piece.start > start) gaps.push({ start, length: piece.start - start });
    start = endOf(piece);
  }
  return gaps;
}

function cut({ start, length }: Range): Range[] {
  return Array.from({ length: Math.ceil(length / PIECE_BYTES) }, (_, index) => ({
    start: start + index * PIECE_BYTES,
    length: Math.min(PIECE_BYTES, length - index * PIECE_BYTES),
  }));
}

/**
 * A file on the hub, whose parts are kept in `folder` as they are read. Where most of it is wanted, or the server
 * gives no ranges, `fetchWhole` gives its path instead.
 */
export async function fileInPieces(
  connection: Connection,
  {
    url,
    file,
    folder,
    fetchWhole,
  }: { url: string; file: HubFile; folder: string; fetchWhole(): Promise<string> },
): Promise<ByteFile> {
  const pathOf = ({ start, length }: Range): string => join(folder, `${start}-${length}`);
  let pieces = await piecesIn(folder);
  let whole: ByteFile | undefined;

  async function keep(range: Range, bytes: Uint8Array): Promise<void> {
    const temporary = join(folder, `${randomUUID()}.partial`);
    try {
      await mkdir(folder, { recursive: true });
      await writeFile(temporary, bytes);
      await rename(temporary, pathOf(range));
    } catch (error) {
      throw explainFileError(error, folder);
    }
  }

  /** Whether the server gave them all. */
  async function fetchPieces(ranges: Range[]): Promise<boolean> {
    const fetchRange = await rangeFetcher(connection, url, file);
    const report = announce(
      connection.control,
      `the needed parts of ${file.path} of ${connection.id}`,
      bytesIn(ranges),
    );
    let done = 0;
    let isServed = true;
    const failures: unknown[] = [];
    await pLimit(PARALLEL_REQUESTS).map(ranges, async (range) => {
      if (!isServed || failures.length > 0) return;
      try {
        const bytes = await fetchRange(range);
        if (!bytes) return void (isServed = false);
        await keep(range, bytes);
        report((done += range.length));
      } catch (error) {
        failures.push(error);
      }
    });
    if (failures.length > 0) throw failures[0];
    pieces = await piecesIn(folder);
    return isServed;
  }

  async function prepare(ranges: readonly Range[]): Promise<void> {
    const missing = whole
      ? []
      : joinRanges(
          ranges.flatMap((range) => lacking(pieces, range)),
          GAP_BYTES,
        ).flatMap(cut);
    if (missing.length === 0) return;
    if (bytesIn(missing) > file.size / 2 || !(await fetchPieces(missing)))
      whole = await openByteFile(await fetchWhole());
  }

  return {
    name: folder,
    size: file.size,
    prepare,
    async read(range) {
      await prepare([range]);
      if (whole) return whole.read(range);
      const bytes = new Uint8Array(new SharedArrayBuffer(range.length));
      for (const piece of overlapping(pieces, range)) {
        const start = Math.max(piece.start, range.start);
        const length = Math.min(endOf(piece), endOf(range)) - start;
        const held = await openByteFile(pathOf(piece));
        const part = await held.read({ start: start - piece.start, length }).finally(held.close);
        bytes.set(new Uint8Array(part), start - range.start);
      }
      return bytes.buffer as unknown as ArrayBuffer;
    },
    close: async () => whole?.close(),
  };
}

/** The hub limits how often it is asked for a file, so the ranges are asked of the host that it redirects to. */
async function locate(connection: Connection, url: string, hops = 5): Promise<string> {
  const { headers } = await connection.persist(() =>
    connection.request(url, { method: 'HEAD', redirect: 'manual' }),
  );
  const next = URL.parse(headers.get('location') ?? url, url);
  if (!next || next.href === url || hops === 0) return url;
  return next.origin === new URL(url).origin ? locate(connection, next.href, hops - 1) : next.href;
}

/** The function gives nothing if the server answers with anything but that range of that file. */
async function rangeFetcher(
  connection: Connection,
  url: string,
  { size }: HubFile,
): Promise<(range: Range) => Promise<Uint8Array | undefined>> {
  let location = await locate(connection, url);
  return (range) =>
    connection.persist(async () => {
      const span = `${range.start}-${endOf(range) - 1}`;
      const headers = { range: `bytes=${span}` };
      let response = await connection.request(location, { headers });
      if (response.status === 403 && location !== url) {
        // A signed address lasts for an hour, which a slow download outlives.
        await response.body?.cancel();
        location = await locate(connection, url);
        response = await connection.request(location, { headers });
      }
      await requireSuccess(response);
      if (response.headers.get('content-range') !== `bytes ${span}/${size}`)
        return void (await response.body?.cancel());
      const bytes = new Uint8Array(await response.arrayBuffer());
      if (bytes.length !== range.length) throw new Error('it ended early');
      return bytes;
    });
}
