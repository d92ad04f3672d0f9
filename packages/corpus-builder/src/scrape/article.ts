import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { z } from 'zod';
import { Skip } from './request.js';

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
  children: Node[];
  getAttribute(name: string): string | null;
  querySelector(selector: string): Node | null;
  querySelectorAll(selector: string): Node[];
  remove(): void;
}

/** Browsers stop nesting at 512. Finding the main text takes time that grows with the square of the depth. */
const [MAX_DEPTH, MAX_ELEMENTS] = [256, 100_000];
const TEXT_NODE = 3;
const BLOCKS = /^(P|DIV|BR|LI|TR|H[1-6]|BLOCKQUOTE|PRE|SECTION|ARTICLE|FIGCAPTION|DT|DD)$/i;
const NEVER_TEXT = 'script:not([type="application/ld+json"]),style,svg,link,template,nav,select,button';
const DATES = 'meta[itemprop=datePublished],meta[name=date],meta[name=pubdate],time[datetime]';

function checkSize(root: Node): void {
  let elements = 0;
  for (
    let [level, depth] = [[root], 0];
    level.length > 0;
    level = level.flatMap(({ children }) => [...children])
  ) {
    if (++depth > MAX_DEPTH || (elements += level.length) > MAX_ELEMENTS)
      throw new Skip('too many or too deeply nested elements');
  }
}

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
  // HTML may leave these tags out, and this parser does not add them.
  const whole = /<body[\s>]/i.test(html) ? html : `<body>${html}</body>`;
  const { document } = parseHTML(/<html[\s>]/i.test(whole) ? whole : `<html>${whole}</html>`) as unknown as {
    document: Node;
  };
  checkSize(document);
  const valueOf = (selector?: string): string | undefined => {
    const node = selector ? document.querySelector(selector) : null;
    return node
      ? (node.getAttribute('datetime') ?? node.getAttribute('content') ?? textOf([node]))
      : undefined;
  };
  const [title, date, usualDate] = [selectors.title, selectors.date, DATES].map(valueOf);
  for (const selector of [NEVER_TEXT, selectors.remove])
    if (selector) for (const node of document.querySelectorAll(selector)) node.remove();
  const text = selectors.text && textOf([...document.querySelectorAll(selectors.text)]);
  const found = new Readability(document as never, { serializer: (node) => node as unknown as Node }).parse();
  return {
    title: title ?? found?.title ?? '',
    date: date ?? found?.publishedTime ?? usualDate ?? '',
    text: text ?? textOf(found?.content ? [found.content] : []),
  };
}
