import {
  counted,
  InputError,
  note,
  type AnyExample,
  type Example,
  type MultiLabelExample,
} from '@covtinet/core';
import { expandPaths, garbleCheck, type Source } from '@covtinet/text-files';
import { dirname } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { isNumber } from './column-content.js';
import { findRoles, idOf, textOf, type Roles } from './columns.js';
import { isEmpty, type RawRow } from './formats/format.js';
import { arePlainTexts, openLabelFiles, openPath } from './label-files.js';
import { readSettings, type ReadOptions, type ReadSettings } from './options.js';
import { labelsOfRows } from './row-labels.js';
import { cellsOf, openTable } from './table.js';
import { confirmedRows, findVerdicts, pooledByText } from './verdicts.js';

type Paths = string | readonly string[];

/** Where a row is. Both numbers count from 1. */
export interface Place {
  file: string;
  /** Among the file's rows of data, of which the header is not one. */
  row: number;
  /** The line on which it starts, or its row of a sheet. */
  line: number;
}

export interface Labelled {
  examples: AnyExample[];
  /** Rows of data in the files, the skipped ones included. */
  rows: number;
  /** Rows left out for an empty text or label, or a label that an annotator rejected. */
  skipped: number;
  files: string[];
  /** With `keepCells`, every column of each example's row. */
  cells: Record<string, string>[];
  /** With `keepPlaces`, where each example is. */
  places: Place[];
}

/** Examples are held in memory, so stop with a reason before V8 stops without one. */
function checkMemory(file: string): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used < 0.8 * limit) return;
  throw new InputError(
    'too-large',
    `These examples do not fit in ${Math.round(limit / 2 ** 20)} MiB of memory.`,
    {
      file,
      remedy: 'Use fewer rows, or raise the limit with NODE_OPTIONS=--max-old-space-size=MIB.',
    },
  );
}

/** A spreadsheet's last row may sum the numbers above it, labels included. */
function isTotal(rows: RawRow[], roles: Roles): boolean {
  const last = rows.at(-1)!;
  const [column] = roles.labels;
  const sum = last.cells[column] ?? '';
  return (
    /^\s*((grand )?total|sum|(সর্ব)?মোট):?\s*$/i.test(textOf(last, roles)) &&
    isNumber(sum) &&
    rows.every((row) => row === last || row.cells[column] !== sum)
  );
}

/** Each shape is one literal, since a field that is added later needs a second allocation. */
function exampleOf(text: string, label: string | string[], id?: string): AnyExample {
  if (Array.isArray(label)) return id === undefined ? { text, labels: label } : { text, labels: label, id };
  return id === undefined ? { text, label } : { text, label, id };
}

/** Adds a file's examples, and returns its count of rows. */
async function addExamples(
  source: Source,
  settings: ReadSettings,
  examples: AnyExample[],
  cells?: Labelled['cells'],
  places?: Place[],
): Promise<number> {
  const file = source.name;
  try {
    const table = await openTable(source, settings);
    const rows: RawRow[] = [];
    for await (const chunk of table.rows) {
      for (const row of chunk) rows.push(row);
      checkMemory(file);
      settings.onProgress?.({ type: 'progress', stage: 'Reading', done: rows.length, unit: 'rows' });
    }
    if (rows.length === 0) throw new InputError('bad-data', 'This file has no rows of data.', { file });

    const roles = findRoles(table, rows, settings, true);
    if (isTotal(rows, roles)) note(settings, `${file}: left out the total on line ${rows.pop()!.line}.`);
    const kept = confirmedRows(table, rows, roles.labels, settings);
    const texts = kept.map((row) => textOf(row, roles));
    garbleCheck(file, settings)(texts, (index) => kept[index].line);
    const found = labelsOfRows(table, kept, roles.labels, settings);
    const isPooled = settings.multiLabel && findVerdicts(table, rows) >= 0;
    const skipped: number[] = [];
    const numbers = places && new Map(rows.map((row, index) => [row, index + 1]));
    (isPooled ? pooledByText(texts, found) : found).forEach((labels, index) => {
      const text = texts[index];
      const id = idOf(kept[index], roles);
      if (isEmpty(text) || !labels) return void skipped.push(kept[index].line);
      cells?.push(cellsOf(table, kept[index]));
      places?.push({ file, row: numbers!.get(kept[index])!, line: kept[index].line });
      examples.push(exampleOf(text, settings.multiLabel ? [...labels] : labels[0], id));
    });
    if (skipped.length === kept.length) {
      throw new InputError('bad-data', 'No row has both a text and a label.', {
        file,
        remedy: 'Fill them in, or choose other columns with `textColumn` and `labelColumn`.',
      });
    }
    if (skipped.length > 0) {
      const count = counted(skipped.length, 'row');
      note(
        settings,
        `${file}: skipped ${count} with an empty text or label, the first on line ${skipped[0]}.`,
      );
    }
    return rows.length;
  } finally {
    await source.close();
  }
}

/** `readExamples`, with the counts of what was read. */
export async function readLabelled(
  paths: Paths,
  options?: ReadOptions,
  { keepCells = false, keepPlaces = false } = {},
): Promise<Labelled> {
  const settings = readSettings(options);
  const files = await expandPaths(paths);
  const examples: AnyExample[] = [];
  const cells: Labelled['cells'] = [];
  const places: Place[] = [];
  const isFilePerLabel =
    files.length > 1 &&
    settings.textColumn.length + settings.labelColumn.length === 0 &&
    (await arePlainTexts(files, settings));
  const openers = isFilePerLabel
    ? [() => openLabelFiles(dirname(files[0]), files, settings, true)]
    : files.map((file) => () => openPath(file, settings, true));
  let rows = 0;
  for (const open of openers)
    rows += await addExamples(
      await open(),
      settings,
      examples,
      keepCells ? cells : undefined,
      keepPlaces ? places : undefined,
    );
  return { examples, rows, skipped: rows - examples.length, files, cells, places };
}

/** Reads labelled tables, in order and with their texts unchanged. Rows that lack a text or label are noted. */
export function readExamples(
  paths: Paths,
  options?: ReadOptions & { multiLabel?: false },
): Promise<Example[]>;
export function readExamples(
  paths: Paths,
  options: ReadOptions & { multiLabel: true },
): Promise<MultiLabelExample[]>;
export function readExamples(paths: Paths, options?: ReadOptions): Promise<AnyExample[]>;
export async function readExamples(paths: Paths, options?: ReadOptions): Promise<AnyExample[]> {
  return (await readLabelled(paths, options)).examples;
}
