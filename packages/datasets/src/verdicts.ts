// Prodigy saves every question that it asked, with the annotator's `answer`: accept, reject or ignore.
import { counted, InputError, listed, note, rememberWords, type RunControl } from '@covtinet/core';
import { spellingKey } from '@covtinet/task';
import { placeOf } from '@covtinet/text-files';
import type { RawRow } from './formats/format.js';
import type { Table } from './table.js';

const VERDICTS = ['accept', 'reject', 'ignore'];
const keyOf = rememberWords(spellingKey, 100);
const verdictOf = ({ cells }: RawRow, column: number): string => keyOf(cells[column] ?? '');

/** The column of verdicts, or -1. Prodigy's hash vouches for it, and otherwise all its values must. */
export function findVerdicts({ columns }: Table, rows: readonly RawRow[]): number {
  const column = placeOf('answer', columns);
  if (column < 0) return -1;
  const given = [...new Set(rows.map((row) => verdictOf(row, column)))].filter(Boolean);
  const known = given.filter((verdict) => VERDICTS.includes(verdict));
  return known.length > 0 && (known.length === given.length || columns.includes('_task_hash')) ? column : -1;
}

/** The rows whose label the annotator confirmed. Where the verdict is itself the label, those that have one. */
export function confirmedRows(table: Table, rows: RawRow[], labels: number[], control: RunControl): RawRow[] {
  const column = findVerdicts(table, rows);
  if (column < 0) return rows;
  const wanted = labels.includes(column) ? ['accept', 'reject'] : ['accept'];
  const kept = rows.filter((row) => wanted.includes(verdictOf(row, column)));
  if (kept.length === rows.length) return rows;
  const asked = [...new Set(rows.map(({ cells }) => cells[labels[0]] ?? ''))];
  if (asked.length === 1 && labels.length === 1) {
    throw new InputError('bad-data', `Every row accepts or rejects the one label ${listed(asked)}.`, {
      file: table.file,
      remedy: 'To learn whether it applies, set `labelColumn` to "answer".',
    });
  }
  const count = counted(rows.length - kept.length, 'row');
  note(control, `${table.file}: left out ${count} whose "answer" is not ${wanted.join(' or ')}.`);
  return kept;
}

/** A text is asked about once for each label, so each of its rows gets all the labels that were accepted. */
export function pooledByText(texts: string[], labels: (string[] | undefined)[]): (string[] | undefined)[] {
  const rowsOf = Map.groupBy([...texts.keys()], (row) => texts[row]);
  return labels.map(
    (own, row) => own && [...new Set(rowsOf.get(texts[row])!.flatMap((other) => labels[other] ?? []))],
  );
}
