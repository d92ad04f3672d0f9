import { DomUtils, parseDocument } from 'htmlparser2';

type Element = ReturnType<typeof DomUtils.findAll>[number];

const ROOT = /^\s*(?:<[?!][^>]*>\s*)*<([\w.-]+:)?(urlset|sitemapindex|rss|feed|RDF)[\s>]/;

/** A sitemap may be plain text, with nothing but an address on each line. */
function addressesInPlainText(text: string): string[] | undefined {
  if (!/^\s*https?:/i.test(text)) return undefined;
  const lines = text.trim().split(/\s*[\r\n]\s*/);
  return lines.every((line) => /^https?:\/\/\S+$/i.test(line)) ? lines : undefined;
}

/** Each `xml:base` is relative to the one above it, and the first to the document's own address. */
function baseOf(element: Element, address?: string): string | undefined {
  const { parent, attribs } = element;
  const above = parent && 'attribs' in parent ? baseOf(parent, address) : address;
  return attribs['xml:base'] === undefined ? above : (URL.parse(attribs['xml:base'], above)?.href ?? above);
}

/** The addresses in a sitemap, sitemap index, RSS feed or Atom feed that is at `address`. Anything else gives undefined. */
export function addressesIn(text: string, address?: string): string[] | undefined {
  const root = ROOT.exec(text.slice(0, 4096).replace(/<!--[^]*?-->/g, ''));
  if (!root) return addressesInPlainText(text);
  // Tags with another prefix than the root's are extensions, such as `image:loc`.
  const [, prefix = ''] = root;
  const nameOf = ({ name }: Element): string => (name.startsWith(prefix) ? name.slice(prefix.length) : name);
  const entries = DomUtils.findAll(
    (element) => /^(url|sitemap|item|entry)$/.test(nameOf(element)),
    parseDocument(text, { xmlMode: true }).children,
  );
  return entries.flatMap(({ children }) => {
    const tags = children.filter((child) => 'attribs' in child);
    const link =
      tags.find((tag) => nameOf(tag) === 'loc') ??
      tags.find((tag) => nameOf(tag) === 'link' && (tag.attribs.rel ?? 'alternate') === 'alternate') ??
      tags.find(({ name, attribs }) => name === 'guid' && attribs.isPermaLink !== 'false');
    if (!link) return [];
    const written = (link.attribs.href ?? DomUtils.textContent(link)).trim();
    return [URL.parse(written, baseOf(link, address))?.href ?? written];
  });
}
