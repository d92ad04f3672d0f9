import {
  expandPaths,
  extensionOf,
  formatOf,
  garbleCheck,
  isTableFile,
  openSource,
  readBlocks,
  readCorpus,
  splitLines,
  type Source,
  type TableReader,
} from '@covtinet/text-files';
import type { Readable } from 'node:stream';
import { findRoles, idOf, textOf } from './columns.js';
import type { RawRow } from './formats/format.js';
import { loadFormat } from './formats/index.js';
import { openPath } from './label-files.js';
import { readOptionsOf, readSettings, type ReadOptions, type ReadSettings } from './options.js';
import { cellsOf, openTable } from './table.js';

export interface Row {
  text: string;
  id?: string;
  /** 1-based line on which the row starts, or row of a sheet. */
  line: number;
  /** Every column of the row. Plain text has the one column `text`. */
  cells: Record<string, string>;
}

async function* tableRows(source: Source, settings: ReadSettings): AsyncGenerator<Row[]> {
  const table = await openTable(source, settings);
  if (table.sample.length === 0) return;
  const roles = findRoles(table, table.sample, settings, false);
  for await (const rows of table.rows) {
    if (rows.length === 0) continue;
    yield rows.map((raw) => {
      const cells = cellsOf(table, raw);
      const [text, id] = [textOf(raw, roles), idOf(raw, roles)];
      return id === undefined ? { text, line: raw.line, cells } : { text, id, line: raw.line, cells };
    });
  }
}

async function* numberedLines<Item>(
  source: Source,
  settings: ReadSettings,
  toItem: (text: string, line: number) => Item,
): AsyncGenerator<Item[]> {
  let line = 0;
  for await (const block of readBlocks(source.bytes, source.name, settings)) {
    yield splitLines(block).map((text) => toItem(text, ++line));
  }
}

async function* rowsOf(input: string | Readable, settings: ReadSettings): AsyncGenerator<Row[]> {
  const source = await (typeof input === 'string' ? openPath(input, settings) : openSource(input));
  try {
    const isTable = typeof input === 'string' ? isTableFile(source, settings) : formatOf(source)?.binary;
    const chunks: AsyncIterable<Row[]> =
      isTable || settings.textColumn.length > 0
        ? tableRows(source, settings)
        : numberedLines(source, settings, (text, line) => ({ text, line, cells: { text } }));
    const check = garbleCheck(source.name, settings);
    for await (const rows of chunks) {
      check(
        rows.map(({ text }) => text),
        (index) => rows[index].line,
      );
      yield rows;
    }
  } catch (error) {
    // Stopping a job may close its stream, which is then not the stream's fault.
    settings.signal?.throwIfAborted();
    throw error;
  } finally {
    await source.close();
  }
}

/**
 * Streams every row, empty texts included, in chunks. A stream or plain file is one text a line unless `textColumn` is
 * given, and its lines are passed on as they arrive.
 */
export async function* readRows(
  input: string | readonly string[] | Readable,
  options?: ReadOptions,
): AsyncGenerator<Row[]> {
  const settings = readSettings(options);
  const isPaths = typeof input === 'string' || Array.isArray(input);
  for (const one of isPaths ? await expandPaths(input) : [input as Readable]) yield* rowsOf(one, settings);
}

/** For `readCorpus`, through which the model packages read a corpus. */
export const tableReader: TableReader<ReadOptions> = {
  openFolder: (folder, options) => openPath(folder, readSettings(readOptionsOf(options))),
  async *textsOf(table, options) {
    const lenient = { ...readSettings(readOptionsOf(options)), lenient: true };
    for await (const rows of tableRows(table, lenient)) yield rows.map(({ text }) => text);
  },
};

/** Streams the documents of a corpus in chunks: the lines of plain text, or the texts of a table. */
export async function* readTexts(
  paths: string | readonly string[],
  options?: ReadOptions,
): AsyncGenerator<string[]> {
  yield* readCorpus(paths, readSettings(options), async () => ({ tableReader }));
}

/**
 * Streams a file's cells with no meaning given to them, titles and blank rows included. Field names come
 * first, as line 0, if the format has them. A line of plain text is one cell.
 */
export async function* readCells(path: string, options?: ReadOptions): AsyncGenerator<RawRow[]> {
  const settings = readSettings(options);
  const source = await openSource(path);
  try {
    const format = formatOf(source);
    if (!format) return yield* numberedLines(source, settings, (text, line) => ({ line, cells: [text] }));
    const table = await (await loadFormat(format)).read(source, settings, extensionOf(path));
    let { header } = table;
    for await (const rows of table.rows) {
      if (rows.length === 0) continue;
      yield header ? [{ line: 0, cells: header }, ...rows] : rows;
      header = undefined;
    }
  } finally {
    await source.close();
  }
}

/** Reads a whole table that need not hold texts, without its titles and blank rows. Any of `names` marks its header. */
export async function readRecords(
  path: string,
  names: string[],
  options?: ReadOptions,
): Promise<{ columns: string[]; rows: Pick<Row, 'line' | 'cells'>[] }> {
  const source = await openSource(path);
  try {
    const table = await openTable(source, readSettings({ ...readOptionsOf(options), textColumn: names }));
    const rows = [];
    for await (const chunk of table.rows)
      for (const raw of chunk) rows.push({ line: raw.line, cells: cellsOf(table, raw) });
    return { columns: table.columns, rows };
  } finally {
    await source.close();
  }
}
