import { InputError, note, type RunControl } from '@covtinet/core';
import { readCells } from '@covtinet/datasets';
import { basename } from 'node:path';

export interface FieldRow {
  line: number;
  fields: string[];
}

/** Fifty times the largest published test sets. */
const MAX_ROWS = 1_000_000;

/** `folder/simlex999.txt.gz` → `simlex999`. */
export const nameOf = (file: string): string => basename(file).replace(/(\.[a-z]+)?(\.gz)?$/i, '');

/** A line of plain text splits at the first separator that gives it enough fields, or else at blanks. */
function split(text: string, least: number): string[] {
  const separator = ['\t', ';', ',', '|'].find((candidate) => text.split(candidate).length >= least);
  if (!separator) return text.trim().split(/\s+/);
  return text.split(separator).map((field) => field.trim().replace(/^"(.*)"$/, '$1'));
}

/** The rows of a table or of plain text that are not blank, without empty fields at their end. */
export async function readFields(file: string, least: number, control: RunControl): Promise<FieldRow[]> {
  const rows: FieldRow[] = [];
  for await (const chunk of readCells(file, { signal: control.signal, onProgress: control.onProgress })) {
    for (const { line, cells } of chunk) {
      const fields = (cells.length === 1 ? split(cells[0], least) : cells).map((field) => field.trim());
      fields.length = fields.findLastIndex(Boolean) + 1;
      if (fields.length > 0) rows.push({ line, fields });
    }
    if (rows.length > MAX_ROWS)
      throw new InputError('too-large', `A test set has ${MAX_ROWS} rows at most.`, { file });
  }
  return rows;
}

export const isComment = ({ fields }: FieldRow): boolean => fields[0].startsWith('#');

/** More rows than these above the data are no title, but data in a form that was not understood. */
export const MAX_TITLE_ROWS = 8;

/** Reports the titles and header above the data, or throws `unexpected` if there are too many. */
export function checkTitles(
  above: FieldRow[],
  file: string,
  control: RunControl,
  unexpected: (row: FieldRow) => InputError,
): void {
  const titles = above.filter((row) => !isComment(row));
  if (titles.length > MAX_TITLE_ROWS) throw unexpected(titles[MAX_TITLE_ROWS]);
  if (titles.length === 0) return;
  note(control, `${file}: left out as title or header: line ${titles.map(({ line }) => line).join(', ')}.`);
}
