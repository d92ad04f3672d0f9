import type { Table } from './document.js';

export const oneLine = (cell: string | number): string => String(cell).replace(/[\s\p{Cc}]+/gu, ' ');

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
