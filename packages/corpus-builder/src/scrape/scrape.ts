import { explainFileError } from '@covtinet/core/node';
import { note, parseCall, type RunControl } from '@covtinet/core';
import { setMaxListeners } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { extractArticle } from './article.js';
import { openCrawlFile } from './crawl-file.js';
import type { Crawler } from './crawler.js';
import { linkTo, type Link, type Page } from './link.js';
import { addressesIn } from './listing.js';
import { MAX_LISTING_BYTES, pageText } from './page-text.js';
import { readSeeds } from './seeds.js';
import { Skip } from './skip.js';

const MAX_PAGE_BYTES = 10 * 2 ** 20;
/** A sitemap index may lead to sitemaps, and those to pages. One more level is tolerated. */
const MAX_LISTING_DEPTH = 3;
/** Skipped pages beyond these are only counted. */
const MAX_NOTES = 20;

const seconds = z.number().min(0).max(86_400);
const selectorsSchema = z
  .strictObject({ text: z.string(), title: z.string(), date: z.string(), remove: z.string() })
  .partial();
const schema = z.strictObject({
  /** Seconds between two requests to a host. A longer `Crawl-delay` overrules it. */
  delay: seconds.default(1),
  timeout: seconds.positive().default(30),
  retries: z.int().min(0).max(10).default(3),
  /** A host that asks for a longer wait is left for a resumed run. */
  maxWait: seconds.default(300),
  concurrency: z.int().min(1).max(256).default(8),
  /** The most addresses that one run takes on. */
  maxPages: z.int().min(1).default(1_000_000),
  userAgent: z
    .string()
    .regex(/^[ -~]+$/)
    .default('CovTiNet/0.1'),
  /** By host name, which covers its subdomains; `*` is for any other page. */
  selectors: z.record(z.string(), selectorsSchema).default({}),
  resume: z.boolean().default(false),
  force: z.boolean().default(false),
  /** Which IP addresses a public page must not lead to. By default, all but ordinary internet ones. */
  isPrivate: z.custom<(address: string) => boolean>((value) => typeof value === 'function').optional(),
});

export type ScrapeOptions = z.input<typeof schema> & RunControl;

export interface ScrapeSummary {
  /** In the output, those of earlier runs included. */
  pages: number;
  /** Reason → how many were not saved. */
  skipped: Record<string, number>;
}

/** Pages are small, and one blocking read costs far less than a stream. */
async function readSaved(file: string): Promise<Buffer> {
  await setImmediate();
  try {
    if (statSync(file).size > MAX_LISTING_BYTES) throw new Skip('too large');
    return readFileSync(file);
  } catch (error) {
    throw explainFileError(error, file);
  }
}

/**
 * Saves the main text of web pages at `out`, as JSON Lines. A source is the address of a page, sitemap or feed, a file
 * that lists such addresses, or saved pages.
 */
export async function scrape(
  sources: string | readonly string[],
  out: string,
  options: ScrapeOptions = {},
): Promise<ScrapeSummary> {
  const { settings, control } = parseCall(schema, options);
  const { signal, onProgress } = control;
  // The network's modules and the DOM that knows CSS each take longer to load than a hundred pages take to read.
  const selecting =
    Object.keys(settings.selectors).length > 0 ? await import('./select-article.js') : undefined;
  selecting?.checkSelectors(settings.selectors);
  const { links, saved, lists } = await readSeeds([sources].flat(), control);
  const output = await openCrawlFile(out, { ...settings, inputs: lists });
  const summary: ScrapeSummary = { pages: output.pages, skipped: {} };
  const failure = new AbortController();
  const stop = AbortSignal.any([failure.signal, ...(signal ? [signal] : [])]);
  setMaxListeners(0, stop);
  let crawler: Crawler | undefined;
  async function fetchPage(link: Link): Promise<Page> {
    const { Crawler } = await import('./crawler.js');
    crawler ??= new Crawler({ ...settings, signal: stop, maxBytes: MAX_LISTING_BYTES });
    return crawler.get(link);
  }
  const taken = new Set<string>();
  let [done, skips] = [0, 0];

  /** Saves a page, or gives the addresses of a listing. */
  async function take(source: string, page: Pick<Page, 'body' | 'headers'>, from?: Page): Promise<Link[]> {
    const text = await pageText(page);
    const listed = addressesIn(text, from?.url.href);
    if (listed) return listed.flatMap((address) => linkTo(address, from) ?? []);
    const [url, domain] = [from?.url.href ?? source, from?.url.hostname.replace(/^www\./, '') ?? ''];
    if (!/html/i.test(page.headers['content-type'] ?? 'html')) throw new Skip('not a web page');
    if (text.length > MAX_PAGE_BYTES) throw new Skip('too large');
    if (output.known.has(url)) throw new Skip('another address of a saved page');
    const site = Object.keys(settings.selectors).find((name) =>
      `.${domain}`.endsWith(`.${name.replace(/^www\./, '')}`),
    );
    const selectors = settings.selectors[site ?? '*'];
    const article = selectors ? selecting!.selectArticle(text, selectors) : extractArticle(text);
    if (!article.text) throw new Skip('no text found');
    output.add({ source: withoutLogin(source), url: withoutLogin(url), domain, ...article });
    output.known.add(url);
    summary.pages++;
    return [];
  }

  async function visit(source: string, read: () => Promise<Link[]>, depth = 0): Promise<void> {
    if (taken.has(source) || output.known.has(withoutLogin(source))) return;
    let found: Link[];
    try {
      if (taken.size >= settings.maxPages) throw new Skip('over the limit of pages');
      taken.add(source);
      found = await read();
      if (found.length > 0 && depth >= MAX_LISTING_DEPTH) throw new Skip('sitemaps nested too deeply');
    } catch (error) {
      if (!(error instanceof Skip)) return failure.abort(error);
      found = [];
      summary.skipped[error.reason] = (summary.skipped[error.reason] ?? 0) + 1;
      if (skips++ < MAX_NOTES)
        note(options, `Skipped ${withoutLogin(source).slice(0, 200)}: ${error.reason}.`);
    }
    done++;
    onProgress?.({
      type: 'progress',
      stage: 'Scraping',
      done,
      total: Math.max(done, taken.size),
      unit: 'pages',
    });
    await visitAll(found, depth + 1);
  }

  /** Each host's links are taken in turn, and hosts side by side. */
  async function visitAll(all: Link[], depth: number): Promise<void> {
    const byHost = Map.groupBy(all, ({ url }) => url.host);
    const visitHost = async (own: Link[]): Promise<void> => {
      for (const link of own)
        if (!stop.aborted)
          await visit(
            link.url.href,
            () => fetchPage(link).then((page) => take(link.url.href, page, page)),
            depth,
          );
    };
    await Promise.all([...byHost.values()].map(visitHost));
  }

  for (const file of saved)
    if (!stop.aborted)
      await visit(file, async () => take(file, { body: await readSaved(file), headers: {} }));
  await visitAll(links, 0);
  stop.throwIfAborted();
  return summary;
}

/** A name and password in an address serve the request, and stay out of the output. */
function withoutLogin(address: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/, '$1');
}
