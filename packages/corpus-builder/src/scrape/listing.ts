import { DomUtils, parseDocument } from 'htmlparser2';

const ROOT = /^\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF)[\s>]/;

/** The addresses in a sitemap, sitemap index, RSS feed or Atom feed. Anything else gives undefined. */
export function addressesIn(text: string): string[] | undefined {
  if (!ROOT.test(text.slice(0, 4096).replace(/<!--[^]*?-->/g, ''))) return undefined;
  const entries = DomUtils.findAll(
    ({ name }) => /^(url|sitemap|item|entry)$/.test(name),
    parseDocument(text, { xmlMode: true }).children,
  );
  return entries.flatMap(({ children }) => {
    const tags = children.filter((child) => 'attribs' in child);
    const link =
      tags.find(
        ({ name, attribs }) =>
          name === 'loc' || (name === 'link' && (attribs.rel ?? 'alternate') === 'alternate'),
      ) ?? tags.find(({ name, attribs }) => name === 'guid' && attribs.isPermaLink !== 'false');
    return link ? [link.attribs.href ?? DomUtils.textContent(link)] : [];
  });
}
