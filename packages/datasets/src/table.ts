import { counted, InputError, note } from '@covtinet/core';
import {
  extensionOf,
  formatOf,
  FORMATS,
  peek,
  placeOf,
  type LineOptions,
  type Source,
} from '@covtinet/text-files';
import { Readable } from 'node:stream';
import { isBlank, isEmpty, type RawRow, type RawTable } from './formats/format.js';
import { loadFormat } from './formats/index.js';
import { findLayout, nameColumns, sameCells, type Layout } from './header.js';
import { chooseSplit } from './named-splits.js';
import { type ReadSettings } from './options.js';

const SAMPLE_ROWS = 200;

/** The rows of data in a file, without its titles, header and blank rows. */
export interface Table {
  file: string;
  columns: string[];
  /** The columns that the format marks as annotations. */
  annotated?: ReadonlySet<string>;
  /** The first rows, to judge the columns by. */
  sample: RawRow[];
  rows: AsyncIterable<RawRow[]>;
}

function dataFilter({ header, line, width }: Layout, file: string): (row: RawRow) => boolean {
  return (row) => {
    if (row.line < line) return false;
    // Files that were joined end to end repeat their header.
    if (header && (row.line === line || (width > 1 && sameCells(header, row.cells)))) return false;
    if (row.cells.length > width && !row.cells.slice(width).every(isEmpty)) {
      throw new InputError(
        'bad-file',
        `This row has ${row.cells.length} cells, but the table has ${counted(width, 'column')}.`,
        {
          file,
          line: row.line,
          remedy: 'Put quotes round a text that holds the separator, or give the extra column a name.',
        },
      );
    }
    // With one column, a blank row is an empty text.
    return width === 1 || !isBlank(row);
  };
}

function unspace({ line, cells }: RawRow): RawRow {
  return { line, cells: cells.map((cell, column) => (column > 0 ? cell.replace(/^ /, '') : cell)) };
}

async function toTable(raw: RawTable, file: string, settings: ReadSettings): Promise<Table> {
  const { head, all } = await peek(raw.rows, (chunks) => chunks.flat().length >= SAMPLE_ROWS);
  const first = head.flat().slice(0, 5 * SAMPLE_ROWS);
  if (raw.header) return { file, columns: raw.header, annotated: raw.annotated, sample: first, rows: all };

  const layout = findLayout(first, settings);
  const titles = first.filter((row) => row.line < layout.line && !isBlank(row)).length;
  if (titles > 0) note(settings, `${file}: left out ${counted(titles, 'row')} above the table.`);
  const isData = dataFilter(layout, file);
  // A header such as `text, label` shows that a space belongs to the separator.
  const spaced = layout.width > 1 && layout.header?.slice(1).every((name) => name.startsWith(' '));
  const dataOf = (chunk: RawRow[]): RawRow[] => (spaced ? chunk.map(unspace) : chunk).filter(isData);
  async function* rows(): AsyncGenerator<RawRow[]> {
    for await (const chunk of all) yield dataOf(chunk);
  }
  return { file, columns: nameColumns(layout), sample: dataOf(first), rows: rows() };
}

/** The rows of one split, where a column says which split each row is in. */
async function withinSplit(table: Table, wanted: string, settings: ReadSettings): Promise<Table> {
  const column = placeOf('split', table.columns);
  if (column < 0) {
    note(settings, `${table.file} has no splits, and is read whole.`);
    return table;
  }
  const all = (await Array.fromAsync(table.rows)).flat();
  const splitOf = ({ cells }: RawRow): string => cells[column]?.trim() ?? '';
  const chosen = chooseSplit([...new Set(all.map(splitOf))], wanted, table.file);
  const rows = all.filter((row) => splitOf(row) === chosen);
  return { ...table, sample: rows.slice(0, SAMPLE_ROWS), rows: Readable.from([rows]) };
}

export async function openTable(source: Source, settings: ReadSettings & LineOptions): Promise<Table> {
  const format = await loadFormat(formatOf(source) ?? FORMATS[0]);
  const raw = await format.read(source, settings, extensionOf(source.name));
  const table = await toTable(raw, source.name, settings);
  const { split } = settings;
  return split === undefined || raw.isSplit || source.isSplit ? table : withinSplit(table, split, settings);
}

export function cellsOf({ columns }: Table, { cells }: RawRow): Record<string, string> {
  return Object.fromEntries(columns.map((name, column) => [name, cells[column] ?? '']));
}
