import { InputError, note, parseOptions, Random, seedOption } from '@covtinet/core';
import { writeAtomically } from '@covtinet/core/node';
import { controlShape, readOptions, readRows, writeRows, type OutputRow } from '@covtinet/datasets';
import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { idOf } from './sheet-rows.js';

const schema = z.strictObject({
  ...readOptions.shape,
  ...controlShape,
  /** Names for the files. */
  annotators: z
    .array(z.string().regex(/^[\p{L}\p{M}\d][\p{L}\p{M}\d _-]*$/u, 'expected a plain name'))
    .min(1)
    .default(['annotator-1', 'annotator-2']),
  format: z.enum(['xlsx', 'csv', 'tsv']).default('xlsx'),
  /** Take this many texts at random. By default, all. */
  sample: z.int().min(1).optional(),
  seed: seedOption,
});

export type SheetOptions = z.input<typeof schema>;

/** Writes a sheet for each annotator into `folder`: the texts in a shuffled order, and an empty `label` column. */
export async function writeSheets(
  paths: string | readonly string[],
  folder: string,
  options: SheetOptions = {},
): Promise<{ texts: number; files: string[] }> {
  const { annotators, format, sample, seed } = parseOptions(schema, options);
  const files = [...new Set(annotators)].map((name) => join(folder, `${name}.${format}`));
  const existing = files.find((file) => existsSync(file));
  if (existing)
    throw new InputError('output-exists', "This sheet exists, and may hold someone's labels.", {
      file: existing,
      remedy: 'Choose another folder.',
    });
  const rows = new Map<string, OutputRow>();
  let read = 0;
  for await (const chunk of readRows(paths, options)) {
    read += chunk.length;
    for (const { text, id: source, cells } of chunk) {
      const id = idOf(text);
      if (text.trim() === '' || rows.has(id)) continue;
      const kept = { source_id: source, domain: cells.domain, url: cells.url, date: cells.date };
      rows.set(id, {
        id,
        text,
        label: '',
        ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)),
      });
    }
  }
  if (rows.size === 0) throw new InputError('bad-data', 'There are no texts.');
  if (rows.size < read) note(options, `Left out ${read - rows.size} empty or repeated texts.`);
  const chosen = new Random(seed, 'sheets').shuffle([...rows.values()]).slice(0, sample);
  await writeRows(files[0], [chosen]);
  for (const file of files.slice(1))
    await writeAtomically(file, (temporary) => copyFile(files[0], temporary));
  return { texts: chosen.length, files };
}
