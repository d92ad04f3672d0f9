import { InputError, listed, note } from '@covtinet/core';
import { splitLabelFields } from '@covtinet/task';
import { isEmpty, type RawRow } from './formats/format.js';
import { readLabelCells } from './label-cells.js';
import type { ReadSettings } from './options.js';
import type { Table } from './table.js';

const YES = /^\s*(?:1(?:[.,]0+)?|১|true|yes|x)\s*$/i;
const NO = /^\s*(?:0(?:[.,]0+)?|০|false|no)\s*$/i;

/** Whether a column only says yes or no, as the 0/1 column of one label does. */
export function isIndicator(rows: readonly RawRow[], column: number): boolean {
  const cellOf = ({ cells }: RawRow): string => cells[column];
  const fits = (cell: string): boolean => isEmpty(cell) || YES.test(cell) || NO.test(cell);
  return rows.every((row) => fits(cellOf(row))) && rows.some((row) => !isEmpty(cellOf(row)));
}

const ONE_LABEL =
  'Set `multiLabel` if a text may have several labels, or choose another column with `labelColumn`.';

function labelsInColumn(
  { file, columns }: Table,
  rows: readonly RawRow[],
  column: number,
  settings: ReadSettings,
): (string[] | undefined)[] {
  const { multiLabel } = settings;
  const places = new Map<string, number>();
  const placeOfRow = rows.map(({ cells }) => {
    const written = cells[column]?.trim();
    return written ? places.getOrInsert(written, places.size) : -1;
  });
  const distinct = [...places.keys()];
  const { cells, byPosition } = readLabelCells(distinct, multiLabel);
  const fields = cells.map((cell) => ('field' in cell ? cell.field : ''));
  const parts = multiLabel ? splitLabelFields(fields) : fields.map((field) => [field]);
  const labels = cells.map((cell, index): string[] | undefined => {
    const refuse = (held: string, remedy: string): InputError =>
      new InputError(
        'bad-data',
        `The column ${listed([columns[column]])} holds ${held}: ${listed([distinct[index]])}.`,
        {
          file,
          line: rows[placeOfRow.indexOf(index)].line,
          remedy,
        },
      );
    if ('instead' in cell)
      throw refuse(cell.instead, "Write the labels' names, or choose another column with `labelColumn`.");
    if ('field' in cell) return parts[index];
    const names = [...new Set(cell.names)];
    if (multiLabel || names.length === 1) return names;
    if (names.length > 1) throw refuse('several labels for one text', ONE_LABEL);
    if (cell.flagged) throw refuse('a text with no label set', ONE_LABEL);
    return undefined;
  });
  if (byPosition)
    note(settings, `${file}: the labels are 0/1 vectors, so each is named by its position, from 0.`);
  return placeOfRow.map((place) => (place < 0 ? undefined : labels[place]));
}

/** Each row's labels, from one column or from several indicators. A row that lacks them has none. Rows may share a list. */
export function labelsOfRows(
  table: Table,
  rows: readonly RawRow[],
  columns: number[],
  settings: ReadSettings,
): (string[] | undefined)[] {
  if (columns.length === 1) return labelsInColumn(table, rows, columns[0], settings);
  const { file, columns: names } = table;
  return rows.map(({ cells, line }) => {
    if (columns.every((column) => isEmpty(cells[column]))) return undefined;
    const labels = columns.filter((column) => YES.test(cells[column] ?? '')).map((column) => names[column]);
    if (settings.multiLabel || labels.length === 1) return labels;
    throw new InputError('bad-column', `This row has ${labels.length} of its 0/1 columns set, not one.`, {
      file,
      line,
      remedy: ONE_LABEL,
    });
  });
}
