import type { ExportFiles } from '@covtinet/core/node';
import { writeRows } from '@covtinet/datasets';
import { toSvg } from './charts.js';
import { flatten, type Block, type Report, type Table } from './document.js';
import { toHtml } from './html.js';
import { latexDocument, toLatex } from './latex.js';
import { toMarkdown } from './table-formats.js';

/** A wider table fits no page, so it is written only as CSV. */
const MOST_COLUMNS = 32;

/** Gives each name once, numbering those that repeat. */
function namer(separator: string): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let own = name;
    for (let count = 2; taken.has(own); count++) own = `${name}${separator}${count}`;
    taken.add(own);
    return own;
  };
}

function writeCsv({ columns, rows }: Table, path: string): Promise<void> {
  const names = columns.map(namer(' '));
  // A negative number must not be taken for a formula, and marked as text.
  const cellOf = (cell: string | number): string | number =>
    /^-\d+\.\d+$/.test(String(cell)) ? Number(cell) : cell;
  return writeRows(
    path,
    [rows.map((row) => Object.fromEntries(row.map((cell, column) => [names[column], cellOf(cell)])))],
    { columns: names },
  );
}

/** The page, and its tables and charts as files. */
export async function render(report: Report): Promise<{ html: string; files: ExportFiles }> {
  const files: ExportFiles = {};
  const svgs = new Map<Block, string>();
  const printable: Table[] = [];
  const unique = namer('-');
  for (const block of flatten(report.sections.flatMap(({ blocks }) => blocks))) {
    if (block.type !== 'table' && block.type !== 'chart') continue;
    const slug = block.title
      .toLowerCase()
      .match(/[\p{L}\p{M}\d]+/gu)
      ?.join('-')
      .replace(/^(.{60}).+/u, '$1');
    const name = unique(`${block.type}s/${slug ?? block.type}`);
    if (block.type === 'chart') {
      svgs.set(block, (files[`${name}.svg`] = await toSvg(block.spec)));
      continue;
    }
    files[`${name}.csv`] = (path: string) => writeCsv(block, path);
    if (block.columns.length > MOST_COLUMNS) continue;
    files[`${name}.md`] = toMarkdown(block);
    files[`${name}.tex`] = toLatex(block);
    printable.push(block);
  }
  return { html: toHtml(report, svgs), files: { ...files, ...latexDocument(printable) } };
}
