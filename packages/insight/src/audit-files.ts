import { prestart } from '@covtinet/classify/prestart';
import { InputError, labelsOf, parseOptions } from '@covtinet/core';
import { checkOutput } from '@covtinet/core/node';
import { readLabelled, readOptions, writeRows, type ReadOptions } from '@covtinet/datasets';
import { repeatKey } from '@covtinet/task';
import { z } from 'zod';
import { sheetShape, sheetsFor } from './annotation-sheets.js';
import { planAudit, type Audit, type AuditOptions } from './audit.js';
import type { Suspect } from './find-suspects.js';

const outputSchema = z.object({
  ...sheetShape,
  /** A file for the texts that are not listed, to train on beside the merged sheets. */
  rest: z
    .string()
    .regex(/\.(csv|tsv|xlsx|jsonl)$/i, 'expected a .csv, .tsv, .xlsx or .jsonl file')
    .optional(),
  /** Replace an earlier `rest`. */
  force: z.boolean().optional(),
});

export type AuditFilesOptions = AuditOptions & ReadOptions & z.input<typeof outputSchema>;

/** `row` counts its file's rows of data from 1, and `line` its lines. */
export type SuspectRow = Suspect & { file: string; line: number; id?: string };

/** `audit`, on labelled files. `sheets` lists the sheets that it wrote. */
export async function auditFiles(
  data: string | readonly string[],
  options: AuditFilesOptions = {},
): Promise<Audit<SuspectRow> & { sheets: string[] }> {
  const { rest, force, ...forSheets } = parseOptions(outputSchema, options);
  const reading = parseOptions(readOptions, options);
  const isForFiles = (key: string): boolean =>
    key in outputSchema.shape || (key in readOptions.shape && key !== 'multiLabel');
  const run = planAudit(Object.fromEntries(Object.entries(options).filter(([key]) => !isForFiles(key))));
  const sheets = await sheetsFor(forSheets);
  if (force && rest === undefined)
    throw new InputError('bad-option', '`force` is for `rest`.', { remedy: 'Leave it out.' });

  prestart();
  const { signal, onProgress } = options;
  const { examples, places, files } = await readLabelled(
    data,
    { ...reading, signal, onProgress },
    { keepPlaces: true },
  );
  // `writeRows` then judges the file by its columns.
  if (rest !== undefined) await checkOutput(rest, { force, inputs: files, isOurs: async () => true });
  const found = await run(examples);
  const suspects = found.suspects.map((suspect) => ({
    ...suspect,
    ...places[suspect.row - 1],
    id: examples[suspect.row - 1].id,
  }));

  const listed = Map.groupBy(suspects, ({ text }) => repeatKey(text));
  const questions = [...listed.values()].map(([{ text, id, label, suggested }]) => ({
    text,
    ...(id !== undefined && { source_id: id }),
    given: label,
    suggested,
  }));
  if (rest !== undefined) {
    const kept = examples.filter(({ text }) => !listed.has(repeatKey(text)));
    // The last column tells this file from data of the user's own, which `force` must not replace.
    const rows = kept.map((example) => ({
      ...(example.id !== undefined && { id: example.id }),
      text: example.text,
      label: labelsOf(example).join(';'),
      audited: 'kept',
    }));
    await writeRows(rest, [rows], { force, inputs: files, isOurs: (columns) => columns.includes('audited') });
  }
  if (questions.length > 0) await sheets?.write(questions);
  return { ...found, suspects, sheets: sheets && questions.length > 0 ? sheets.files : [] };
}
