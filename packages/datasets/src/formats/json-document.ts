import { InputError } from '@covtinet/core';
import { namesSplits, splitOf } from '../named-splits.js';
import { isTask } from './label-studio.js';

type Row = Record<string, unknown>;

export const isRecord = (value: unknown): value is Row =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isListOf = (value: unknown, test: (item: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.length > 0 && value.every(test);

/** The keys of a document that each hold rows of their own. */
export function splitsOfDocument(document: unknown): string[] {
  if (!isRecord(document) || isTask(document)) return [];
  const filled = Object.keys(document).filter((name) => typeof document[name] === 'object' && document[name]);
  const named = filled.filter(splitOf);
  if (namesSplits(named)) return named;
  const lists = filled.filter((name) => isListOf(document[name], isRecord));
  return lists.length > 1 ? lists : [];
}

/** The rows of a whole JSON file: a list, a list under one key, or a table in one of pandas' layouts. */
export function rowsOfDocument(document: unknown, file: string): unknown[] {
  if (!isRecord(document)) return Array.isArray(document) ? document : [document];
  const { columns, data } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return data.map((cells) => Object.fromEntries(columns.map((name, column) => [name, cells[column]])));
  if (isTask(document) && !Object.values(data as Row).every(Array.isArray)) return [document];

  const fields = Object.entries(document);
  const lists = fields.map(([, value]) => value).filter(Array.isArray);
  const records = lists.find((list) => isListOf(list, isRecord));
  // A column of mappings, such as spaCy's `cats`, stands beside a column of as many texts.
  const isColumn = Array.isArray(document.text) && lists.every(({ length }) => length === records?.length);
  if (records && !isColumn) return records;
  if (lists.length === 1 && isListOf(lists[0], Array.isArray)) return lists[0];
  if (!fields.every(([, value]) => typeof value === 'object' && value !== null)) return [document];

  // Rows are numbered and columns are named, which tells the two apart.
  const inner = fields.map(([, value]) => value as Row);
  if (inner.every(isRecord) && fields.every(([name]) => /^\d+$/.test(name))) return inner;
  const keys = Object.keys(inner[0] ?? {});
  if (inner.some((column) => Object.keys(column).length !== keys.length))
    throw new InputError('bad-file', 'The columns in this file have different lengths.', {
      file,
      remedy: 'Save one list of objects, such as [{"text": "…", "label": "…"}].',
    });
  if (!keys.every((key) => /^\d+$/.test(key)))
    return inner.map((row, index) => ({ id: fields[index][0], ...row }));
  return keys.map((key) =>
    Object.fromEntries(fields.map(([name], column) => [name, inner[column][key] ?? null])),
  );
}
