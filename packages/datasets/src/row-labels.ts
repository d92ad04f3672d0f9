import { splitLabelFields } from '@covtinet/task';
import { InputError } from '@covtinet/core';
import { isEmpty, type RawRow } from './formats/format.js';
import type { Table } from './table.js';

const YES = /^\s*(?:1(?:[.,]0+)?|true|yes|x)\s*$/i;
const NO = /^\s*(?:0(?:[.,]0+)?|false|no)\s*$/i;

/** Whether a column only says yes or no, as the 0/1 column of one label does. */
export function isIndicator(rows: readonly RawRow[], column: number): boolean {
  const cellOf = ({ cells }: RawRow): string => cells[column];
  const fits = (cell: string): boolean => isEmpty(cell) || YES.test(cell) || NO.test(cell);
  return rows.every((row) => fits(cellOf(row))) && rows.some((row) => !isEmpty(cellOf(row)));
}

/** Each row's labels, from one column of names or from several indicators. A row that lacks them has none. */
export function labelsOfRows(
  { file, columns: names }: Table,
  rows: readonly RawRow[],
  columns: number[],
  multiLabel: boolean,
): (string[] | undefined)[] {
  if (columns.length === 1) {
    const fields = rows.map(({ cells }) => cells[columns[0]]?.trim() ?? '');
    const lists = multiLabel ? splitLabelFields(fields) : fields.map((field) => [field]);
    return lists.map((list, index) => (fields[index] === '' ? undefined : list));
  }
  return rows.map(({ cells, line }) => {
    if (columns.every((column) => isEmpty(cells[column]))) return undefined;
    const labels = columns.filter((column) => YES.test(cells[column] ?? '')).map((column) => names[column]);
    if (multiLabel || labels.length === 1) return labels;
    throw new InputError('bad-column', `This row has ${labels.length} of its 0/1 columns set, not one.`, {
      file,
      line,
      remedy:
        'Add --multi-label if a text may have several labels, or choose one column with --label-column.',
    });
  });
}
