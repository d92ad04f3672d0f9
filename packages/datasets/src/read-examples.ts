import { InputError, note, type Example } from '@covtinet/core';
import { getHeapStatistics } from 'node:v8';
import { openSource } from './bytes.js';
import { findRoles, idOf, textOf } from './columns.js';
import { isEmpty, type RawRow } from './formats/format.js';
import { readSettings, type ReadOptions, type ReadSettings } from './options.js';
import { expandPaths } from './paths.js';
import { openTable } from './table.js';
import { counted } from './wording.js';

export interface Labelled {
  examples: Example[];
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
async function addExamples(file: string, settings: ReadSettings, examples: Example[]): Promise<number> {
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
    for (const row of rows) {
      const [text, label, id] = [textOf(row, roles), row.cells[roles.label!]?.trim(), idOf(row, roles)];
      if (isEmpty(text) || !label) skipped.push(row.line);
      else examples.push(id === undefined ? { text, label } : { text, label, id });
    }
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
export async function readLabelled(
  paths: string | readonly string[],
  options?: ReadOptions,
): Promise<Labelled> {
  const settings = readSettings(options);
  const files = await expandPaths(paths);
  const examples: Example[] = [];
  let rows = 0;
  for (const file of files) rows += await addExamples(file, settings, examples);
  return { examples, rows, skipped: rows - examples.length, files };
}

/** Reads labelled tables, in order and with their texts unchanged. Rows that lack a text or label are noted. */
export async function readExamples(
  paths: string | readonly string[],
  options?: ReadOptions,
): Promise<Example[]> {
  return (await readLabelled(paths, options)).examples;
}
