import { InputError, note, parseOptions, Random, seedOption } from '@covtinet/core';
import { writeAtomically } from '@covtinet/core/node';
import {
  controlShape,
  readOptions,
  readOptionsOf,
  readRows,
  writeRows,
  type OutputRow,
} from '@covtinet/datasets';
import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { idOf } from './sheet-rows.js';

export const sheetOptions = z.object({
  /** Names for the files. */
  annotators: z
    .array(z.string().regex(/^[\p{L}\p{M}\d][\p{L}\p{M}\d _-]*$/u, 'expected a plain name'))
    .min(1)
    .default(['annotator-1', 'annotator-2']),
  format: z.enum(['xlsx', 'csv', 'tsv']).default('xlsx'),
});

const schema = z.strictObject({
  ...readOptions.shape,
  ...controlShape,
  ...sheetOptions.shape,
  /** Take this many texts at random. By default, all. */
  sample: z.int().min(1).optional(),
  seed: seedOption,
});

export type SheetOptions = z.input<typeof schema>;

/** A text to be labelled, and any other columns. */
type SheetRow = OutputRow & { text: string };

/** Names each annotator's sheet, and refuses one that exists. `write` then gives them these distinct texts, in order. */
export function planSheets(
  folder: string,
  { annotators, format }: z.output<typeof sheetOptions>,
): { files: string[]; write(rows: readonly SheetRow[]): Promise<void> } {
  const files = [...new Set(annotators)].map((name) => join(folder, `${name}.${format}`));
  const existing = files.find((file) => existsSync(file));
  if (existing)
    throw new InputError('output-exists', "This sheet exists, and may hold someone's labels.", {
      file: existing,
      remedy: 'Choose another folder.',
    });
  async function write(rows: readonly SheetRow[]): Promise<void> {
    const sheet = rows.map(({ text, ...others }) => ({ id: idOf(text), text, label: '', ...others }));
    await writeRows(files[0], [sheet]);
    for (const file of files.slice(1))
      await writeAtomically(file, (temporary) => copyFile(files[0], temporary));
  }
  return { files, write };
}

/** Writes a sheet for each annotator into `folder`: the texts in a shuffled order, and an empty `label` column. */
export async function writeSheets(
  paths: string | readonly string[],
  folder: string,
  options: SheetOptions = {},
): Promise<{ texts: number; files: string[] }> {
  const { annotators, format, sample, seed } = parseOptions(schema, options);
  const { files, write } = planSheets(folder, { annotators, format });
  const rows = new Map<string, SheetRow>();
  let read = 0;
  for await (const chunk of readRows(paths, readOptionsOf(options))) {
    read += chunk.length;
    for (const { text, id: source, cells } of chunk) {
      if (text.trim() === '' || rows.has(text)) continue;
      const kept = { source_id: source, domain: cells.domain, url: cells.url, date: cells.date };
      rows.set(text, {
        text,
        ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)),
      });
    }
  }
  if (rows.size === 0) throw new InputError('bad-data', 'There are no texts.');
  if (rows.size < read) note(options, `Left out ${read - rows.size} empty or repeated texts.`);
  const chosen = new Random(seed, 'sheets').shuffle([...rows.values()]).slice(0, sample);
  await write(chosen);
  return { texts: chosen.length, files };
}
