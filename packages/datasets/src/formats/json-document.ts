import { InputError, listed } from '@covtinet/core';

type Row = Record<string, unknown>;

export const isRecord = (value: unknown): value is Row =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The rows of a whole JSON file: a list, a list under one key, or a table in one of pandas' layouts. */
export function rowsOfDocument(document: unknown, file: string): unknown[] {
  if (!isRecord(document)) return [document].flat();
  const { columns, data } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return data.map((cells) => Object.fromEntries(columns.map((name, column) => [name, cells[column]])));

  const fields = Object.entries(document);
  const lists = fields.filter(
    ([, value]) => Array.isArray(value) && value.length > 0 && value.every(isRecord),
  );
  const refuse = (problem: string): InputError =>
    new InputError('bad-file', problem, {
      file,
      remedy: 'Save one list of objects, such as [{"text": "…", "label": "…"}].',
    });
  if (lists.length > 1)
    throw refuse(`This file has several lists of rows: ${listed(lists.map(([name]) => name))}.`);
  if (lists.length === 1) return lists[0][1] as unknown[];
  if (!fields.every(([, value]) => typeof value === 'object' && value !== null)) return [document];

  // Rows are numbered and columns are named, which tells the two apart.
  const inner = fields.map(([, value]) => value as Row);
  if (inner.every(isRecord) && fields.every(([name]) => /^\d+$/.test(name))) return inner;
  const keys = Object.keys(inner[0] ?? {});
  if (inner.some((column) => Object.keys(column).length !== keys.length))
    throw refuse('The columns in this file have different lengths.');
  if (!keys.every((key) => /^\d+$/.test(key)))
    return inner.map((row, index) => ({ id: fields[index][0], ...row }));
  return keys.map((key) =>
    Object.fromEntries(fields.map(([name], column) => [name, inner[column][key] ?? null])),
  );
}
