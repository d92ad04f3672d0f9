import { commonest, labelKey } from '@covtinet/core';
import { isKnownName, namesColumn, rankOf } from '@covtinet/text-files';
import { describeColumn, isNumber } from './column-content.js';
import { isBlank, isEmpty, type RawRow } from './formats/format.js';
import type { ReadSettings } from './options.js';

/** A header is looked for among this many rows that are not blank. */
export const SEARCHED_ROWS = 20;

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
  // pandas names columns 0, 1, 2 when they have no names. The labels below may be those numbers too.
  const counts = row.cells
    .filter((cell) => !isEmpty(cell))
    .every((cell, index) => Number(cell.normalize('NFKC')) === index);
  if (counts && row.cells.some((cell, column) => !isEmpty(cell) && describeColumn(below, column).verbal))
    return true;
  if (!row.cells.every(isName) || !standsApart(row, below)) return false;
  if (!counts && row.cells.some(isNumber)) return false;
  return row.cells.some((cell, column) => {
    const { numeric, categorical, meanLength } = describeColumn(below, column);
    return !isEmpty(cell) && (numeric || categorical || meanLength > 4 * cell.length || isKnownName(cell));
  });
}

/** Spreadsheets pad rows with empty cells, so a table is as wide as its rows of a given length are filled. */
function widest(rows: RawRow[], length: number): number {
  return Math.max(1, ...rows.filter(({ cells }) => cells.length === length).map(extent));
}

function under({ line, cells }: RawRow, rows: RawRow[]): Layout {
  const table = rows.filter((row) => row.line >= line);
  return { header: cells, line, width: widest(table, cells.length) };
}

/** The early row with the most known column names. `usual` is how many cells most rows fill. */
function findNamedHeader(rows: RawRow[], usual: number, settings: ReadSettings): RawRow | undefined {
  /** One name could be a one-word text or a label, so its place and its neighbours must agree. */
  function isLoneHeader(row: RawRow, index: number): boolean {
    if (usual === 1 && filledCount(row) === 1) {
      return index === 0 || (index < 5 && rankOf(row.cells[0], 'text') === 0);
    }
    const titled = rows.slice(0, index).every((other) => filledCount(other) < filledCount(row));
    const spaced = index > 0 && index < 5 && rows[index - 1].line < row.line - 1;
    const numbered = row.cells.length === 2 && isNumber(row.cells[0]);
    return filledCount(row) > 1 && (titled || spaced) && !numbered && standsApart(row, rows.slice(index + 1));
  }
  let [best, most]: [RawRow | undefined, number] = [undefined, 0];
  rows.slice(0, SEARCHED_ROWS).forEach((row, index) => {
    const names = row.cells.filter((cell) => namesColumn(cell, settings)).length;
    if (names > most && (names > 1 || isLoneHeader(row, index))) [best, most] = [row, names];
  });
  return best;
}

/** Finds where the table starts in its first rows, and whether it has a header. */
export function findLayout(sample: readonly RawRow[], settings: ReadSettings): Layout {
  const rows = sample.filter((row) => !isBlank(row));
  if (rows.length === 0) return { line: 1, width: 1 };
  const usual = commonest(rows.map(filledCount))!;
  const named = findNamedHeader(rows, usual, settings);
  if (named) return under(named, rows);

  // A title fills one cell. So does a row that lacks its text, but that has all its separators.
  const first = rows.findIndex((row) => filledCount(row) >= Math.min(2, usual));
  if (usual > 1 && differsInKind(rows[first], rows.slice(first + 1))) return under(rows[first], rows);
  const length = commonest(rows.map(({ cells }) => cells.length))!;
  const start = rows.find((row, index) => index >= first || row.cells.length === length)!;
  return { line: length === 1 ? 1 : start.line, width: widest(rows, length) };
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
