import { requireKind, type AnyKind } from '@covtinet/classifiers-core';
import { InputError, parseCall, type RunControl, type StoredModel } from '@covtinet/core';
import { checkBundleOutput, checkExportOutput, writeBundle, writeExport } from '@covtinet/core/node';
import { readTexts } from '@covtinet/datasets';
import { z } from 'zod';
import { catalog } from './catalog.js';
import { readStored } from './load.js';

const schema = z
  .strictObject({
    format: z.enum(['bundle', 'hf', 'onnx']),
    /** Store the large weights as 8-bit integers. */
    int8: z.boolean().default(false),
    /** Files of text whose words join the vocabulary of a word-vector model's export. */
    words: z.array(z.string()).default([]),
    force: z.boolean().default(false),
  })
  .refine(({ format, int8 }) => format === 'onnx' || !int8, '`int8` is for the onnx format')
  .refine(({ format, words }) => format === 'onnx' || words.length === 0, '`words` is for the onnx format');

export type ExportOptions = z.input<typeof schema> & RunControl;

const kindsIn = ({ manifest, members }: StoredModel): AnyKind[] =>
  members?.flatMap(kindsIn) ?? [requireKind(catalog.kinds, manifest.kind)];

/**
 * Writes the model that `source` names for other programs: as one file for `@covtinet/runtime` (`bundle`), or as a folder
 * for Python's Transformers (`hf`) or ONNX Runtime (`onnx`).
 */
export async function exportModel(source: string, out: string, options: ExportOptions): Promise<void> {
  const { settings, control } = parseCall(schema, options);
  const { format, int8, words, force } = settings;
  if (format === 'bundle') {
    const rules = { force, inputs: [source] };
    await checkBundleOutput(out, rules);
    return writeBundle(out, await readStored(source, control), rules);
  }
  await checkExportOutput(out, { force });
  const model = await readStored(source, control);
  const kinds = kindsIn(model);
  if (words.length > 0 && !kinds.some(({ options }) => 'embeddings' in options.shape))
    throw new InputError('bad-option', '`words` is for networks over word vectors.');
  if (int8 && !kinds.some(({ usesBackend }) => usesBackend))
    throw new InputError(
      'bad-option',
      '`int8` is for networks and transformers, and this model has neither.',
    );
  const texts: string[][] = [];
  for (const file of words) for await (const chunk of readTexts(file, control)) texts.push(chunk);
  const { exportFiles } = await import('./export/export-files.js');
  const files = await exportFiles(model, { format, int8, texts: texts.flat(), ...control });
  await writeExport(out, files, { force });
}
