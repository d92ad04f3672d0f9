import { escapeUTF8 as escape } from 'entities/escape';
import { sum, type Block, type Caption, type Report, type Table } from './document.js';
import { bengaliFont, STYLE } from './page-style.js';
import { isNumeric } from './table-formats.js';
import { BLUE, ORANGE } from './theme.js';

/** The page runs nothing and fetches nothing, whatever it holds. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:";

/** How a later run knows the page for one of ours. */
export const GENERATOR = '<meta name="generator" content="CovTiNet">';

/** A longer table scrolls. */
const MOST_ROWS = 32;
/** A chart up to this wide may shrink to fit a phone. A wider one scrolls, since its words would be too small. */
const MOST_PIXELS = 400;
/** About how many letters of a table's head fit a phone, with a word a line. */
const PHONE_LETTERS = 32;
/** A cell this short, such as a month, stays on one line. */
const BRIEF = 12;
/** A cell with more characters keeps some width, or its row would be very tall. */
const LENGTHY = 36;
const LONG_HINT = '<div class="hint always">Scroll within the table for more rows.</div>';
const HINT = '<div class="hint">Scroll sideways for the rest.</div>';

const figure = ({ title, about }: Caption, content: string): string =>
  `<figure><figcaption><b>${escape(title)}</b>${about ? `<span>${escape(about)}</span>` : ''}</figcaption>${content}</figure>`;
const shade = (colour: string, strength: number): string =>
  ` style="background:rgb(from ${colour} r g b / ${(0.6 * strength).toFixed(2)})"`;
const scrolling = (content: string, isWide: boolean, isLong = false): string =>
  `<div><div class="scroll${isLong ? ' long' : ''}" tabindex="0">${content}</div>${isLong ? LONG_HINT : ''}${isWide ? HINT : ''}</div>`;

function tableHtml(table: Table): string {
  const numeric = table.columns.map((_, column) => isNumeric(table, column));
  const head = table.columns.map(
    (name, at) => `<th${numeric[at] ? ' class="number"' : ''}>${escape(name)}</th>`,
  );
  const cellHtml = (cell: string | number, column: number): string => {
    const shown = escape(typeof cell === 'number' ? cell.toLocaleString('en') : cell);
    const breakable = shown.replaceAll('_', '_<wbr>');
    const kind = shown.length > LENGTHY ? ' class="lengthy"' : shown.length <= BRIEF ? ' class="brief"' : '';
    if (column === 0) return `<th scope="row"><div${kind}>${breakable}</div></th>`;
    if (numeric[column]) return `<td class="number">${shown}</td>`;
    return `<td><div${kind}>${breakable}</div></td>`;
  };
  const letters = sum(
    table.columns.map((name) => Math.max(5, ...name.split(' ').map(({ length }) => length))),
  );
  const rows = table.rows.map((row) => `<tr>${row.map(cellHtml).join('')}</tr>`);
  return scrolling(
    `<table><thead><tr>${head.join('')}</tr></thead><tbody>${rows.join('\n')}</tbody></table>`,
    letters > PHONE_LETTERS,
    rows.length > MOST_ROWS,
  );
}

const chartHtml = (svg: string): string =>
  Number(/ width="([\d.]+)"/.exec(svg)![1]) > MOST_PIXELS ? scrolling(svg, true) : svg;

function cloudHtml(words: [string, number][]): string {
  const most = Math.max(...words.map(([, weight]) => weight));
  const spans = words
    .toSorted(([a], [b]) => a.localeCompare(b, 'en'))
    .map(
      ([word, weight]) =>
        `<span title="${weight}" style="font-size:${(12 + 18 * (weight / most) ** 0.75).toFixed(0)}px">${escape(word)}</span>`,
    );
  return `<div class="cloud">${spans.join(' ')}</div>`;
}

function markedHtml(pieces: [string, number][]): string {
  const most = Math.max(1e-9, ...pieces.map(([, effect]) => Math.abs(effect)));
  const spans = pieces.map(([piece, effect]) =>
    effect === 0
      ? escape(piece)
      : `<span title="${effect.toFixed(3)}"${shade(effect > 0 ? ORANGE : BLUE, Math.abs(effect) / most)}>${escape(piece)}</span>`,
  );
  return `<p dir="auto">${spans.join('')}</p>`;
}

/** One file that needs no other. `svgs` has each chart, drawn. */
export function toHtml({ title, result, lead, sections }: Report, svgs: Map<Block, string>): string {
  const all = (blocks: Block[]): string => blocks.map(one).join('\n');
  function one(block: Block): string {
    switch (block.type) {
      case 'text':
        return `<p dir="auto">${escape(block.text)}</p>`;
      case 'code':
        return `<pre>${escape(block.text)}</pre>`;
      case 'table':
        return block.fileOnly ? '' : figure(block, tableHtml(block));
      case 'chart':
        return figure(block, chartHtml(svgs.get(block)!));
      case 'cloud':
        return figure(block, cloudHtml(block.words));
      case 'marked':
        return figure(block, markedHtml(block.pieces));
      case 'side by side':
        return `<div class="beside">${all(block.blocks)}</div>`;
      case 'folded':
        return `<details${block.open ? ' open' : ''}><summary>${escape(block.title)}</summary>${all(block.blocks)}</details>`;
    }
  }
  const shown = sections.filter(({ blocks }) => blocks.length > 0);
  const body = `<h1>${escape(title)}</h1>
<p class="result">${escape(result)}</p>
${all(lead)}
<nav>${shown.map((section, index) => `<a href="#part-${index + 1}">${escape(section.title)}</a>`).join('')}</nav>
${shown.map((section, index) => `<section id="part-${index + 1}"><h2>${escape(section.title)}</h2>${all(section.blocks)}</section>`).join('\n')}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${GENERATOR}
<link rel="icon" href="data:,">
<title>${escape(title)}</title>
<style>${STYLE}${/\p{Script=Bengali}/u.test(body) ? bengaliFont() : ''}</style>
${body}
</html>
`;
}
