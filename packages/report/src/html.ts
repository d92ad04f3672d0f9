import { escapeUTF8 as escape } from 'entities/escape';
import type { Block, Report, Table } from './document.js';
import { bengaliFont, STYLE } from './page-style.js';
import { isNumeric } from './table-formats.js';

/** The page runs nothing and fetches nothing, whatever it holds. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:";

const figure = (title: string, content: string): string =>
  `<figure><figcaption>${escape(title)}</figcaption>${content}</figure>`;
const shade = (colour: string, strength: number): string =>
  ` style="background:rgba(${colour},${(0.55 * strength).toFixed(2)})"`;
const [BLUE, ORANGE] = ['53,132,228', '255,120,0'];

function tableHtml(table: Table): string {
  const kinds = table.columns.map((_, column) => (isNumeric(table, column) ? ' class="number"' : ''));
  const head = table.columns.map((name, column) => `<th${kinds[column]}>${escape(name)}</th>`).join('');
  const rows = table.rows.map(([name, ...cells]) => {
    const total = cells.reduce<number>((sum, cell) => sum + Number(cell), 0) || 1;
    const shown = (cell: string | number): string =>
      escape(typeof cell === 'number' ? cell.toLocaleString('en') : cell);
    const data = cells.map(
      (cell, at) =>
        `<td${kinds[at + 1]}${table.shaded ? shade(BLUE, Number(cell) / total) : ''}>${shown(cell)}</td>`,
    );
    return `<tr><th scope="row">${shown(name)}</th>${data.join('')}</tr>`;
  });
  return `<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows.join('\n')}</tbody></table></div>`;
}

function cloudHtml(words: [string, number][]): string {
  const most = Math.max(...words.map(([, weight]) => weight));
  const spans = words
    .toSorted(([a], [b]) => a.localeCompare(b, 'en'))
    .map(
      ([word, weight]) =>
        `<span title="${weight}" style="font-size:${(11 + 19 * (weight / most) ** 0.75).toFixed(0)}px">${escape(word)}</span>`,
    );
  return `<div class="cloud">${spans.join(' ')}</div>`;
}

function markedHtml(pieces: [string, number][]): string {
  const most = Math.max(1e-9, ...pieces.map(([, effect]) => Math.abs(effect)));
  const spans = pieces.map(
    ([piece, effect]) =>
      `<span title="${effect.toFixed(3)}"${shade(effect > 0 ? ORANGE : BLUE, Math.abs(effect) / most)}>${escape(piece)}</span>`,
  );
  return `<p dir="auto">${spans.join('')}</p>`;
}

/** One file that needs no other. `svgs` has each chart, drawn. */
export function toHtml({ title, lead, sections }: Report, svgs: Map<Block, string>): string {
  const all = (blocks: Block[]): string => blocks.map(one).join('\n');
  function one(block: Block): string {
    switch (block.type) {
      case 'text':
        return `<p dir="auto">${escape(block.text)}</p>`;
      case 'table':
        return figure(block.title, tableHtml(block));
      case 'chart':
        return figure(block.title, svgs.get(block)!);
      case 'cloud':
        return figure(block.title, cloudHtml(block.words));
      case 'marked':
        return figure(block.title, markedHtml(block.pieces));
      case 'side by side':
        return `<div class="beside">${all(block.blocks)}</div>`;
      case 'folded':
        return `<details${block.open ? ' open' : ''}><summary>${escape(block.title)}</summary>${all(block.blocks)}</details>`;
    }
  }
  const shown = sections.filter(({ blocks }) => blocks.length > 0);
  const body = `<h1>${escape(title)}</h1>
${all(lead.filter(Boolean).map((text) => ({ type: 'text', text })))}
<nav>${shown.map((section, index) => `<a href="#part-${index + 1}">${escape(section.title)}</a>`).join('')}</nav>
${shown.map((section, index) => `<section id="part-${index + 1}"><h2>${escape(section.title)}</h2>${all(section.blocks)}</section>`).join('\n')}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escape(title)}</title>
<style>${STYLE}${/\p{Script=Bengali}/u.test(body) ? bengaliFont() : ''}</style>
${body}
</html>
`;
}
