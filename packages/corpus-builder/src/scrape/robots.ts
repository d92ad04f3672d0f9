// robots-parser, with what it is given first put in the form that RFC 9309 compares.
import { createRequire } from 'node:module';

interface Parsed {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
}
/** The package's own types do not fit ES modules. */
const parse = createRequire(import.meta.url)('robots-parser') as (url: string, text: string) => Parsed;

export interface Robots {
  allows(url: URL): boolean;
  /** Seconds between requests. */
  delay: number;
}

/** The crawler's name: `Bot` in `Bot/1.0`, `Bot (+contact)` and `Mozilla/5.0 (compatible; Bot/1.0)`. */
function productToken(userAgent: string): string {
  return (/\(compatible;\s*([\w.-]+)/i.exec(userAgent) ?? /([^\s/(;#]+)/.exec(userAgent))?.[1] ?? '';
}

/** `%7E` is `~`, but `%2F` is not `/` (section 2.2.2). */
function decodeUnreserved(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (escape, hex: string) => {
    const character = String.fromCharCode(parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : escape;
  });
}

/** The rules of the robots.txt at `address` for one crawler. Other records, such as `Sitemap`, do not end a group. */
export function readRobots(address: URL, text: string, userAgent: string): Robots {
  const lines = text
    .matchAll(/^[ \t]*(user-agent|allow|disallow|crawl-delay)[ \t]*:([^#\r\n]*)/gim)
    .map(([, key, value]) => `${key}: ${/^user/i.test(key) ? productToken(value) : decodeUnreserved(value)}`);
  const parsed = parse(address.href, [...lines].join('\n'));
  const agent = productToken(userAgent);
  return {
    allows: (url) => parsed.isAllowed(decodeUnreserved(url.href), agent) !== false,
    delay: parsed.getCrawlDelay(agent) ?? 0,
  };
}
