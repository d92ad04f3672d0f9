import { InputError } from '@covtinet/core';
import { garbleCheck, openSource } from '@covtinet/text-files';
import { findAnswerRoles } from './columns.js';
import type { RawRow } from './formats/format.js';
import { readSettings, type ReadOptions } from './options.js';
import { cellsOf, openTable } from './table.js';

/** One row of an annotator's sheet. The label is empty where none was given. */
export interface Answer {
  id: string;
  label: string;
  text?: string;
  line: number;
  /** The row's other columns. */
  others: Record<string, string>;
}

/** Reads a table of ids and labels, which need not have texts. */
export async function readAnswers(file: string, options?: ReadOptions): Promise<Answer[]> {
  const settings = readSettings(options);
  const source = await openSource(file);
  try {
    const table = await openTable(source, settings);
    const rows: RawRow[] = [];
    for await (const chunk of table.rows) for (const row of chunk) rows.push(row);
    if (rows.length === 0) throw new InputError('bad-data', 'This file has no rows of data.', { file });
    const { id, label, text } = findAnswerRoles(table, rows, settings);
    if (text !== undefined)
      garbleCheck(file, settings)(
        rows.map(({ cells }) => cells[text] ?? ''),
        (index) => rows[index].line,
      );
    const taken = [id, label, text].map((column) => table.columns[column ?? -1]);
    return rows.map((row) => ({
      id: row.cells[id]?.trim() ?? '',
      label: row.cells[label]?.trim() ?? '',
      text: text === undefined ? undefined : (row.cells[text] ?? ''),
      line: row.line,
      others: Object.fromEntries(
        Object.entries(cellsOf(table, row)).filter(([name]) => !taken.includes(name)),
      ),
    }));
  } finally {
    await source.close();
  }
}
