import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

export const digest = (method, ...parts) => createHash(method).update(Buffer.concat(parts)).digest('hex');

/** The bytes of each file under a folder, by its path. */
export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name))]),
  );

/** An HTTP server on a free port of this machine. */
export async function listen(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return { server, url: `http://127.0.0.1:${server.address().port}`, close };
}

/** Sends a file, or the range of it that was asked for. */
export function sendBytes({ headers, method }, response, bytes) {
  const [, start, end] = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? '') ?? [];
  if (start === undefined) return response.end(method === 'HEAD' ? undefined : bytes);
  const last = Number(end || bytes.length - 1);
  response
    .writeHead(206, { 'content-range': `bytes ${start}-${last}/${bytes.length}` })
    .end(bytes.subarray(Number(start), last + 1));
}

const entryOf = ([path, bytes]) => ({
  type: 'file',
  path,
  size: bytes.length,
  oid: digest('sha1', Buffer.from(`blob ${bytes.length}\0`), bytes),
  lfs: path.endsWith('safetensors') ? { oid: digest('sha256', bytes) } : undefined,
});

/**
 * A hub whose every `team/…` model has these `commits`, each a set of files, and these `branches`. `intercept`
 * sees each request first, and says whether it has dealt with it.
 */
export async function mockHub(commits, branches) {
  const hub = { requests: [], intercept: undefined };
  function answer(request, response) {
    const { pathname } = new URL(request.url, 'http://hub');
    const [, action, revision, file] =
      /^(?:\/api\/models)?\/team\/\w+\/(\w+)\/([^/]+)\/?(.*)/.exec(pathname) ?? [];
    const commit = branches[revision] ?? revision;
    const bytes = commits[commit]?.[file];
    hub.requests.push({ action, file, method: request.method, ...request.headers });
    if (hub.intercept?.(request, response, { file, bytes })) return;
    if (!commits[commit]) response.writeHead(404).end();
    else if (action === 'revision') response.end(JSON.stringify({ sha: commit }));
    else if (action === 'tree') response.end(JSON.stringify(Object.entries(commits[commit]).map(entryOf)));
    else sendBytes(request, response, bytes);
  }
  return Object.assign(hub, await listen(answer));
}
