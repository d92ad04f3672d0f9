// Most of a page is menus, scripts and attributes, and building their DOM would take most of the time. One
// streaming pass leaves them out first.
import { Parser } from 'htmlparser2';
import { Skip } from './skip.js';

/** Browsers stop nesting at 512. Finding the main text takes time that grows with the square of the depth. */
const [MAX_DEPTH, MAX_ELEMENTS] = [256, 100_000];

const names = (list: string): Set<string> => new Set(list.split(' '));
const NEVER_TEXT = names('script style svg link template nav select button');
/** Readability would remove these from what it finds. */
const ASIDES = names('aside footer iframe noscript textarea');
const VOID = names('area base br col embed hr img input meta source track wbr');
const READ_ATTRIBUTES = names(
  'class id role hidden aria-hidden aria-modal rel type name property itemprop content datetime',
);
/** All that Readability asks of a style. */
const HIDING = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)\s*(?:;|$)/;
const PLAIN_NAME = /^[a-z][a-z\d-]*$/;
/** A list with more of its text than this in links is a menu. */
const MENU_SHARE = 0.8;

interface Open {
  name: string;
  attributes: Record<string, string>;
  html: string;
  characters: number;
  linked: number;
}

const escape = (text: string): string => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * The page as a whole document, without what is never text. Unless `selectors` will look for them, asides, menus and unread
 * attributes go too, and the result is well-formed XML.
 */
export function prunePage(page: string, { selectors }: { selectors: boolean }): string {
  const stack: Open[] = [{ name: '', attributes: {}, html: '', characters: 0, linked: 0 }];
  let [elements, hasBody] = [0, false];
  const isJson = ({ name, attributes }: Open): boolean =>
    name === 'script' && attributes.type === 'application/ld+json';
  const isWanted = (element: Open): boolean => {
    const { name, characters, linked } = element;
    if (NEVER_TEXT.has(name)) return isJson(element);
    if (selectors) return true;
    const isMenu = (name === 'ul' || name === 'ol') && linked > MENU_SHARE * characters;
    return !ASIDES.has(name) && !isMenu;
  };
  /** A document has one body, which must outlast the pruning. */
  const isUsable = (name: string): boolean =>
    name === 'body' ? !hasBody && stack.every(isWanted) : selectors || PLAIN_NAME.test(name);
  new Parser({
    onopentag(given, attributes) {
      if (stack.length > MAX_DEPTH || ++elements > MAX_ELEMENTS)
        throw new Skip('too many or too deeply nested elements');
      const name = isUsable(given) ? given : 'span';
      hasBody ||= name === 'body';
      stack.push({ name, attributes, html: '', characters: 0, linked: 0 });
    },
    ontext(text) {
      const open = stack.at(-1)!;
      if (open.name === 'script' || open.name === 'style')
        return void (open.html += selectors || !isJson(open) ? text : escape(text));
      const { length } = text.trim();
      open.characters += length;
      open.html += length > 0 ? escape(text) : ' ';
    },
    onclosetag() {
      const [element, parent] = [stack.pop()!, stack.at(-1)!];
      const { name, attributes, html, characters } = element;
      if (!isWanted(element)) return void (parent.html += html && ' ');
      const kept = Object.keys(attributes).filter((key) =>
        selectors ? /^[\w:-]+$/.test(key) : READ_ATTRIBUTES.has(key),
      );
      const hidden = !selectors && HIDING.test(attributes.style ?? '') ? ' hidden=""' : '';
      const tag = `<${name}${kept.map((key) => ` ${key}="${escape(attributes[key])}"`).join('')}${hidden}`;
      parent.html += name === 'html' ? html : VOID.has(name) ? `${tag}/>` : `${tag}>${html}</${name}>`;
      parent.characters += characters;
      parent.linked += name === 'a' ? characters : element.linked;
    },
  }).end(page);
  // HTML may leave these tags out, and the DOM's parser does not add them.
  return hasBody ? `<html>${stack[0].html}</html>` : `<html><body>${stack[0].html}</body></html>`;
}
