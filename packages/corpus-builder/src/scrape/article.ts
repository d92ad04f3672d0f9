import { Readability } from '@mozilla/readability';
import { createRequire } from 'node:module';
import { textOf, valueOf, type DomNode } from './dom-text.js';
import { prunePage } from './prune-page.js';

export interface Article {
  title: string;
  /** As the page gives it; empty if it gives none. */
  date: string;
  /** One paragraph a line. */
  text: string;
}

/** The small DOM that Firefox runs Readability on. It reads only well-formed XML, and has no types. */
const JSDOMParser = createRequire(import.meta.url)('@mozilla/readability/JSDOMParser.js') as new () => {
  parse(xml: string): { getElementsByTagName(name: string): DomNode[] };
};

function isDate(node: DomNode): boolean {
  if (node.nodeName === 'TIME') return node.getAttribute('datetime') !== undefined;
  if (node.nodeName !== 'META') return false;
  return (
    node.getAttribute('itemprop') === 'datePublished' || /^(pub)?date$/.test(node.getAttribute('name') ?? '')
  );
}

/** The main text, title and date of a page. Its scripts are not run, and nothing that it links to is fetched. */
export function extractArticle(html: string): Article {
  const document = new JSDOMParser().parse(prunePage(html, { selectors: false }));
  // Readability takes the document apart.
  const dated = document.getElementsByTagName('*').find(isDate);
  const usualDate = dated && valueOf(dated);
  const found = new Readability(document as unknown as ConstructorParameters<typeof Readability>[0], {
    serializer: (node) => node as unknown as DomNode,
  }).parse();
  return {
    title: found?.title ?? '',
    date: found?.publishedTime ?? usualDate ?? '',
    text: textOf(found?.content ? [found.content] : []),
  };
}
