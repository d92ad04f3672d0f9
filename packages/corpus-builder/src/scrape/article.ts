import { Readability } from '@mozilla/readability';
// This build is one file, and loads in a third of the time.
import { parseHTML } from 'linkedom/worker';
import { z } from 'zod';
import { prunePage } from './prune-page.js';

/** CSS selectors for a site whose pages are not read well by themselves. */
export const selectorsSchema = z
  .strictObject({ text: z.string(), title: z.string(), date: z.string(), remove: z.string() })
  .partial();
export type Selectors = z.output<typeof selectorsSchema>;

export interface Article {
  title: string;
  /** As the page gives it; empty if it gives none. */
  date: string;
  /** One paragraph a line. */
  text: string;
}

/** The part of the DOM that is used here. */
interface Node {
  nodeType: number;
  nodeName: string;
  textContent: string;
  childNodes: Node[];
  getAttribute(name: string): string | null;
  querySelector(selector: string): Node | null;
  querySelectorAll(selector: string): Node[];
  remove(): void;
}

const TEXT_NODE = 3;
const BLOCKS = /^(P|DIV|BR|LI|TR|H[1-6]|BLOCKQUOTE|PRE|SECTION|ARTICLE|FIGCAPTION|DT|DD)$/i;
const DATES = 'meta[itemprop=datePublished],meta[name=date],meta[name=pubdate],time[datetime]';

function textOf(nodes: Node[]): string {
  const read = (node: Node): string => {
    if (node.nodeType === TEXT_NODE) return node.textContent.replace(/\s+/g, ' ');
    const inner = /^script$/i.test(node.nodeName) ? '' : node.childNodes.map(read).join('');
    return BLOCKS.test(node.nodeName) ? `\n${inner}\n` : /^T[DH]$/i.test(node.nodeName) ? `${inner} ` : inner;
  };
  return nodes
    .map(read)
    .join('\n')
    .split('\n')
    .map((line) => line.replace(/ +/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

/** The main text, title and date of a page. Its scripts are not run, and nothing that it links to is fetched. */
export function extractArticle(html: string, selectors: Selectors = {}): Article {
  const page = prunePage(html, { selectors: Object.keys(selectors).length > 0 });
  const { document } = parseHTML(page) as unknown as { document: Node };
  const valueOf = (selector?: string): string | undefined => {
    const node = selector ? document.querySelector(selector) : null;
    return node
      ? (node.getAttribute('datetime') ?? node.getAttribute('content') ?? textOf([node]))
      : undefined;
  };
  const [title, date, usualDate] = [selectors.title, selectors.date, DATES].map(valueOf);
  if (selectors.remove) for (const node of document.querySelectorAll(selectors.remove)) node.remove();
  const text = selectors.text && textOf([...document.querySelectorAll(selectors.text)]);
  const found = new Readability(document as unknown as ConstructorParameters<typeof Readability>[0], {
    serializer: (node) => node as unknown as Node,
  }).parse();
  return {
    title: title ?? found?.title ?? '',
    date: date ?? found?.publishedTime ?? usualDate ?? '',
    text: text ?? textOf(found?.content ? [found.content] : []),
  };
}
