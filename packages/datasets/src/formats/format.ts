import { InputError, listed } from '@covtinet/core';
import type { LineOptions, Source } from '@covtinet/text-files';
import type { ReadSettings } from '../options.js';

export interface RawRow {
  /** 1-based line on which the row starts, or row of a sheet. */
  line: number;
  cells: string[];
}

/** A file's cells, before anything is known of titles, headers or what the columns mean. */
export interface RawTable {
  rows: AsyncIterable<RawRow[]>;
  /** For formats that name their fields. It grows as rows with new fields are read. */
  header?: string[];
  /** The fields that the format itself marks as annotations. It grows too. */
  annotated?: ReadonlySet<string>;
  /** Whether the format has used the `split` option. */
  isSplit?: boolean;
}

export type OutputRow = Record<string, string | number>;

/** What a file in this folder exports. */
export interface Format {
  read(source: Source, settings: ReadSettings & LineOptions, extension?: string): Promise<RawTable>;
  write?(path: string, columns: string[], rows: AsyncIterable<OutputRow[]>, extension: string): Promise<void>;
}

export function isBlank({ cells }: RawRow): boolean {
  return cells.every(isEmpty);
}

export function isEmpty(cell: string | undefined): boolean {
  if (!cell) return true;
  // Most cells start with a visible ASCII character, which spares the trimming.
  const first = cell.charCodeAt(0);
  return (first <= 0x20 || first > 0x7e) && cell.trim() === '';
}

const plainNumber = (_key: string, value: unknown): unknown =>
  typeof value === 'bigint' ? Number(value) : value;

/** A value of a typed format as text. Lists and mappings become JSON. */
export function valueToCell(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (value instanceof Date) return value.toJSON()?.replace(/T00:00:00\.000Z$|\.000Z$/, '') ?? '';
  return typeof value === 'object' ? JSON.stringify(value, plainNumber) : String(value);
}

/** Lays rows out under a fixed header, refusing to drop a field that has no column. */
export function toCells(rows: OutputRow[], columns: string[]): (string | number)[][] {
  const known = new Set(columns);
  return rows.map((row) => {
    const extra = Object.keys(row).filter((name) => !known.has(name));
    if (extra.length > 0) {
      throw new InputError('bad-data', `A row has fields that the first rows lack: ${listed(extra)}.`, {
        remedy: 'Write to a .jsonl file, which needs no fixed columns.',
      });
    }
    return columns.map((name) => (Object.hasOwn(row, name) ? row[name] : ''));
  });
}
