import ipaddr from 'ipaddr.js';
import { lookup, type LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { Skip } from './skip.js';

/** Anything but an ordinary address on the internet: loopback, private and link-local ranges, and IPv4 inside IPv6. */
export function isPrivateAddress(address: string): boolean {
  return ipaddr.process(address).range() !== 'unicast' || /^::[\da-f]{1,4}:[\da-f]{1,4}$/i.test(address);
}

export interface RequestRules {
  userAgent: string;
  /** Seconds for a whole response. */
  timeout: number;
  maxBytes: number;
  isPrivate(address: string): boolean;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** Empty unless the status is 2xx. */
  body: Buffer;
  /** Whether it came from a private address. */
  isPrivate: boolean;
}

/** Reads a stream, and gives up once it has more than `maxBytes`. */
async function readLimited(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > maxBytes) throw new Skip('too large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Checks the very addresses that the socket will use, so a name cannot resolve one way for the check and another for use. */
function publicLookup({ isPrivate }: RequestRules): LookupFunction {
  return (host, options, done) =>
    lookup(host, options, (error, found: string | LookupAddress[], family) => {
      const addresses = error
        ? []
        : typeof found === 'string'
          ? [found]
          : found.map(({ address }) => address);
      done(addresses.some(isPrivate) ? new Skip('private address') : error, found, family);
    });
}

function decoded(response: http.IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  if (!/^(x-gzip|gzip|deflate|br)$/.test(encoding)) return response;
  // An error reaches the reader through the last stream.
  return pipeline(response, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => undefined);
}

/** One GET, on a connection of its own. Redirects are not followed. */
export async function request(url: URL, mayBePrivate: boolean, rules: RequestRules): Promise<Reply> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (!mayBePrivate && isIP(host) && rules.isPrivate(host)) throw new Skip('private address');
  const sent = (url.protocol === 'https:' ? https : http).get(url, {
    agent: false,
    signal: rules.signal,
    lookup: mayBePrivate ? undefined : publicLookup(rules),
    headers: { 'user-agent': rules.userAgent, 'accept-encoding': 'gzip, br' },
  });
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    sent.destroy(new Error());
  }, 1000 * rules.timeout);
  try {
    const [response] = (await once(
      sent.on('error', () => undefined),
      'response',
    )) as [http.IncomingMessage];
    const [status, isPrivate] = [response.statusCode!, rules.isPrivate(response.socket.remoteAddress!)];
    const body =
      status >= 200 && status < 300 ? await readLimited(decoded(response), rules.maxBytes) : Buffer.of();
    // A response of no stated length ends without an error when its connection is closed.
    if (isLate) throw new Error();
    return { status, headers: response.headers, body, isPrivate };
  } catch (error) {
    rules.signal?.throwIfAborted();
    throw error instanceof Skip
      ? error
      : new Skip(
          isLate ? 'timed out' : `network error ${(error as NodeJS.ErrnoException).code ?? ''}`.trim(),
          true,
        );
  } finally {
    clearTimeout(timer);
    sent.destroy();
  }
}
