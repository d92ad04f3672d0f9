import { InputError } from '@covtinet/core';
// This build is one file, and loads in a third of the time.
import { parseHTML } from 'linkedom/worker';
import { extractArticle, type Article } from './article.js';
import { textOf, valueOf, type DomNode } from './dom-text.js';
import { prunePage } from './prune-page.js';

/** CSS selectors for a site whose pages are not read well by themselves. */
type Selectors = Partial<Record<keyof Article | 'remove', string>>;

interface Document {
  querySelector(selector: string): DomNode | null;
  querySelectorAll(selector: string): (DomNode & { remove(): void })[];
  toString(): string;
}

/** The parts of a page that `selectors` name. The others are found as usual. */
export function selectArticle(html: string, selectors: Selectors): Article {
  const { document } = parseHTML(prunePage(html, { selectors: true })) as unknown as { document: Document };
  const [title, date] = [selectors.title, selectors.date].map((selector) => {
    const node = selector && document.querySelector(selector);
    return node ? valueOf(node) : undefined;
  });
  if (selectors.remove) for (const node of document.querySelectorAll(selectors.remove)) node.remove();
  const text = selectors.text && textOf([...document.querySelectorAll(selectors.text)]);
  const found = extractArticle(document.toString());
  return { title: title ?? found.title, date: date ?? found.date, text: text ?? found.text };
}

export function checkSelectors(sites: Record<string, Selectors>): void {
  for (const [site, selectors] of Object.entries(sites)) {
    try {
      selectArticle('<p>text</p>', selectors);
    } catch (cause) {
      throw new InputError(
        'bad-option',
        `A selector for ${site} is not valid CSS: ${(cause as Error).message}.`,
        { cause },
      );
    }
  }
}
