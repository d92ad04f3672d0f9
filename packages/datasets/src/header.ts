import { labelKey } from '@covtinet/core';
import { describeColumn, isNumber } from './column-content.js';
import { isKnownName, namesColumn } from './column-names.js';
import { isBlank, isEmpty, type RawRow } from './formats/format.js';
import type { ReadSettings } from './options.js';
import { commonest } from './tally.js';

/** A header is looked for among this many rows that are not blank. */
const SEARCHED_ROWS = 20;

export interface Layout {
  /** The header's cells, if there is one. */
  header?: string[];
  /** The line of the header, or of the first row of data. Rows above it are titles. */
  line: number;
  width: number;
}

const filledCount = ({ cells }: RawRow): number => cells.filter((cell) => !isEmpty(cell)).length;
const extent = ({ cells }: RawRow): number => cells.findLastIndex((cell) => !isEmpty(cell)) + 1;

export function sameCells(a: readonly string[], b: readonly string[]): boolean {
  return a.every((cell, column) => cell.trim() === (b[column] ?? '').trim());
}

/** A header's cells do not come again in their columns, as a first row's label would. */
function standsApart({ cells }: RawRow, below: RawRow[]): boolean {
  const keys = cells.map((cell) => (isEmpty(cell) ? undefined : labelKey(cell)));
  const recurs = (cell: string, column: number): boolean =>
    cell.length <= 100 && labelKey(cell) === keys[column];
  const data = below.filter((row) => !sameCells(cells, row.cells));
  return cells.every((cell) => cell.length <= 100) && !data.some((row) => row.cells.some(recurs));
}

/** For a header with no known name: its cells are short words, above cells of another kind. */
function differsInKind(row: RawRow, below: RawRow[]): boolean {
  const isName = (cell: string): boolean => cell.trim().split(/\s+/).length <= 4 && !/[.!।]$/.test(cell);
  if (!row.cells.every(isName) || !standsApart(row, below)) return false;
  // pandas names columns 0, 1, 2 when they have no names.
  const counts = row.cells.filter((cell) => !isEmpty(cell)).every((cell, index) => cell === String(index));
  if (!counts && row.cells.some(isNumber)) return false;
  return row.cells.some((cell, column) => {
    const { numeric, categorical, meanLength } = describeColumn(below, column);
    return !isEmpty(cell) && (numeric || categorical || meanLength > 4 * cell.length || isKnownName(cell));
  });
}

/** Finds where the table starts in its first rows, and whether it has a header. */
export function findLayout(sample: readonly RawRow[], settings: ReadSettings): Layout {
  const rows = sample.filter((row) => !isBlank(row));
  if (rows.length === 0) return { line: 1, width: 1 };
  const usual = commonest(rows.map(filledCount))!;
  const headed = (row: RawRow): Layout => ({
    header: row.cells,
    line: row.line,
    width: rows.reduce((widest, other) => {
      // A spreadsheet pads every row to one length, and a column may have data but no name.
      return other.line > row.line && other.cells.length === row.cells.length
        ? Math.max(widest, extent(other))
        : widest;
    }, extent(row)),
  });

  const named = rows
    .slice(0, SEARCHED_ROWS)
    .map((row, index) => ({
      row,
      index,
      names: row.cells.filter((cell) => namesColumn(cell, settings)).length,
    }))
    .filter(({ row, index, names }) => {
      if (names === 0 || filledCount(row) < Math.min(2, usual)) return false;
      // One name alone could be a one-word text, so it may only stand below rows that look like titles.
      const above = rows.slice(0, index);
      const titled = above.every((other) => filledCount(other) < filledCount(row));
      const spaced = index > 0 && index <= 3 && rows[index - 1].line < row.line - 1;
      if (names === 1 && !titled && !spaced) return false;
      if (names === 1 && isNumber(row.cells[0]) && row.cells.length === 2) return false;
      return names > 1 || standsApart(row, rows.slice(index + 1)) || (index === 0 && usual === 1);
    })
    .sort((a, b) => b.names - a.names);
  if (named.length > 0) return headed(named[0].row);

  // A title fills one cell. So does a row that lacks its text, but that has all its separators.
  const width = commonest(rows.map(({ cells }) => cells.length))!;
  const first = Math.max(
    0,
    rows.findIndex((row) => filledCount(row) >= Math.min(2, usual)),
  );
  if (usual > 1 && differsInKind(rows[first], rows.slice(first + 1))) return headed(rows[first]);
  const start = rows.find((row, index) => index >= first || row.cells.length === width)!;
  const full = rows.filter(({ cells }) => cells.length === width);
  return {
    line: width === 1 ? 1 : start.line,
    width: full.reduce((widest, row) => Math.max(widest, extent(row)), 1),
  };
}

/** One distinct name a column. Those without a name are called `column 1` and so on. */
export function nameColumns({ header = [], width }: Layout): string[] {
  const names = new Set<string>();
  for (let column = 0; column < width; column++) {
    const base = header[column]?.trim() || `column ${column + 1}`;
    let name = base;
    for (let copy = column + 1; names.has(name); copy++) name = `${base} (${copy})`;
    names.add(name);
  }
  return [...names];
}
