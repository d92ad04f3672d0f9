import type { Table } from './document.js';

const oneLine = (cell: string | number): string => String(cell).replace(/\s+/g, ' ');

/** Whether a column holds numbers, and so is set to the right. */
export const isNumeric = ({ rows }: Table, column: number): boolean =>
  column > 0 && rows.every((row) => /^([<+−-]? ?[\d.,]+( to [\d.]+)?)?$/.test(String(row[column])));

export function toMarkdown(table: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;
  const escaped = (row: Table['rows'][number]): string =>
    line(row.map((cell) => oneLine(cell).replace(/[\\`*_[\]<>|&~$!]/g, '\\$&')));
  return [
    escaped(table.columns),
    line(table.columns.map((_, column) => (isNumeric(table, column) ? '--:' : '---'))),
    ...table.rows.map(escaped),
  ].join('');
}

const LATEX_NAMES: Record<string, string> = {
  '\\': 'textbackslash',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
};

/** For the booktabs package. */
export function toLatex(table: Table): string {
  const escape = (cell: string | number): string =>
    oneLine(cell).replace(/[\\~^<>|&%$#_{}]/g, (mark) =>
      LATEX_NAMES[mark] ? `\\${LATEX_NAMES[mark]}{}` : `\\${mark}`,
    );
  // The braces keep a leading [ or * from being read as part of the line break before it.
  const line = (row: Table['rows'][number]): string => `{}${row.map(escape).join(' & ')} \\\\`;
  const alignment = table.columns.map((_, column) => (isNumeric(table, column) ? 'r' : 'l')).join('');
  return [
    `\\begin{tabular}{${alignment}}`,
    '\\toprule',
    line(table.columns),
    '\\midrule',
    ...table.rows.map(line),
    '\\bottomrule',
    '\\end{tabular}\n',
  ].join('\n');
}
