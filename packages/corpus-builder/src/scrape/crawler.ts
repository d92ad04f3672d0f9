import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { linkTo, type Link, type Page } from './link.js';
import { isPrivateAddress, request, type Reply, type RequestRules } from './request.js';
import { readRobots, type Robots } from './robots.js';
import { Skip } from './skip.js';

/** RFC 9309 asks that five redirects be followed, and 500 KiB of robots.txt be read. */
const [MAX_REDIRECTS, ROBOTS_BYTES] = [10, 512 * 1024];
const ROBOTS_LIFE_MS = 24 * 3600 * 1000;

export interface CrawlRules extends RequestRules {
  /** Seconds between two requests to a host. */
  delay: number;
  /** The most seconds to wait where a host asks for it. */
  maxWait: number;
  retries: number;
  /** Hosts that are fetched from at once. */
  concurrency: number;
}

/** Fetches politely: by robots.txt, one request at a time to a host, and no sooner than the host allows. */
export class Crawler {
  readonly #hosts = new Map<string, { turn: LimitFunction; last: number; notBefore: number }>();
  readonly #robots = new Map<string, { rules: Promise<Robots>; read: number }>();
  readonly #slots: LimitFunction;
  private readonly rules: CrawlRules;

  constructor({
    isPrivate = isPrivateAddress,
    ...rules
  }: Omit<CrawlRules, 'isPrivate'> & Partial<CrawlRules>) {
    this.rules = { ...rules, isPrivate };
    this.#slots = pLimit(rules.concurrency);
  }

  /** Throws a `Skip` unless it ends at a 2xx response. */
  async get(link: Link, maxBytes = this.rules.maxBytes): Promise<Page> {
    const page = await this.#follow(link, maxBytes, async (next) => {
      const robots = await this.#robotsOf(next);
      if (!robots.allows(next.url)) throw new Skip('disallowed by robots.txt');
      return robots.delay;
    });
    if (page.status >= 300) throw new Skip(`HTTP ${page.status}`);
    return page;
  }

  /** `admit` may refuse each step, and gives the seconds that its host wants between requests. */
  async #follow(first: Link, maxBytes: number, admit: (link: Link) => Promise<number>): Promise<Page> {
    for (let [link, redirects] = [first, 0]; redirects <= MAX_REDIRECTS; redirects++) {
      const page = { ...(await this.#retrying(link, maxBytes, await admit(link))), url: link.url };
      if (![301, 302, 303, 307, 308].includes(page.status)) return page;
      // Node reads a header's bytes as Latin-1, and servers send UTF-8.
      const next =
        page.headers.location && linkTo(Buffer.from(page.headers.location, 'latin1').toString(), page);
      if (!next) throw new Skip('bad redirect');
      link = next;
    }
    throw new Skip('too many redirects');
  }

  #robotsOf({ url, mayBePrivate }: Link): Promise<Robots> {
    const [key, address] = [`${url.origin} ${mayBePrivate}`, new URL('/robots.txt', url)];
    const read = async (): Promise<Robots> => {
      const page = await this.#follow(
        { url: address, mayBePrivate },
        this.rules.maxBytes,
        async () => 0,
      ).catch((error: unknown) => {
        if (!(error instanceof Skip) || error.reason === 'private address') throw error;
        // A file that is not there allows everything, and one that cannot be reached allows nothing.
        if (error.reason !== 'too many redirects') throw new Skip(`robots.txt unreachable (${error.reason})`);
      });
      const text = new TextDecoder().decode(page?.body.subarray(0, ROBOTS_BYTES));
      return readRobots(address, text, this.rules.userAgent);
    };
    if (Date.now() - (this.#robots.get(key)?.read ?? 0) > ROBOTS_LIFE_MS)
      this.#robots.set(key, { rules: read(), read: Date.now() });
    return this.#robots.get(key)!.rules;
  }

  #retrying({ url, mayBePrivate }: Link, maxBytes: number, crawlDelay: number): Promise<Reply> {
    const { delay, maxWait, retries, signal } = this.rules;
    if (!this.#hosts.has(url.host))
      this.#hosts.set(url.host, { turn: pLimit(1), last: -Infinity, notBefore: 0 });
    const host = this.#hosts.get(url.host)!;
    return host.turn(async () => {
      for (let attempt = 0; ; attempt++) {
        const asked = Math.max(host.last + 1000 * crawlDelay, host.notBefore) - Date.now();
        if (asked > 1000 * maxWait) throw new Skip('the host asks for too long a wait');
        await sleep(Math.max(0, asked, host.last + 1000 * delay * 2 ** attempt - Date.now()), undefined, {
          signal,
        });
        try {
          const reply = await this.#slots(() => request(url, mayBePrivate, { ...this.rules, maxBytes }));
          if (reply.status !== 429 && reply.status < 500) return reply;
          host.notBefore = retryTime(reply.headers['retry-after']);
          throw new Skip(`HTTP ${reply.status}`, true);
        } catch (error) {
          if (!(error instanceof Skip && error.isTemporary) || attempt === retries) throw error;
        } finally {
          host.last = Date.now();
        }
      }
    });
  }
}

/** `Retry-After` is a number of seconds or a date. */
function retryTime(header = ''): number {
  return /^\s*\d+\s*$/.test(header) ? Date.now() + 1000 * Number(header) : Date.parse(header) || 0;
}
