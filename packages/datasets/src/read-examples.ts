import { InputError, note, type AnyExample, type Example, type MultiLabelExample } from '@covtinet/core';
import { getHeapStatistics } from 'node:v8';
import { openSource } from './bytes.js';
import { findRoles, idOf, textOf } from './columns.js';
import { isEmpty, type RawRow } from './formats/format.js';
import { readSettings, type ReadOptions, type ReadSettings } from './options.js';
import { expandPaths } from './paths.js';
import { labelsOfRows } from './row-labels.js';
import { openTable } from './table.js';
import { counted } from './wording.js';

type Paths = string | readonly string[];

export interface Labelled {
  examples: AnyExample[];
  /** Rows of data in the files, the skipped ones included. */
  rows: number;
  /** Rows left out for an empty text or label. */
  skipped: number;
  files: string[];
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

/** Adds a file's examples, and returns its count of rows. */
async function addExamples(file: string, settings: ReadSettings, examples: AnyExample[]): Promise<number> {
  const source = await openSource(file);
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
    const skipped: number[] = [];
    labelsOfRows(table, rows, roles.labels, settings.multiLabel).forEach((labels, index) => {
      const [text, id] = [textOf(rows[index], roles), idOf(rows[index], roles)];
      if (isEmpty(text) || !labels) return void skipped.push(rows[index].line);
      const example = settings.multiLabel ? { text, labels } : { text, label: labels[0] };
      examples.push(id === undefined ? example : { ...example, id });
    });
    if (skipped.length === rows.length) {
      throw new InputError('bad-data', 'No row has both a text and a label.', {
        file,
        remedy: 'Fill them in, or choose other columns with --text-column and --label-column.',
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
export async function readLabelled(paths: Paths, options?: ReadOptions): Promise<Labelled> {
  const settings = readSettings(options);
  const files = await expandPaths(paths);
  const examples: AnyExample[] = [];
  let rows = 0;
  for (const file of files) rows += await addExamples(file, settings, examples);
  return { examples, rows, skipped: rows - examples.length, files };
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
