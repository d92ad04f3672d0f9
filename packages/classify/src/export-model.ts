import { requireKind } from '@covtinet/classifiers-core';
import { InputError, parseCall, type RunControl } from '@covtinet/core';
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
  const kind = requireKind(catalog.kinds, model.manifest.kind);
  if (!kind.export)
    throw new InputError('bad-option', 'Only a single neural network can be exported.', {
      file: source,
      remedy: 'Train covtinet, another word network or an hf: model.',
    });
  if (words.length > 0 && !('embeddings' in kind.options.shape))
    throw new InputError('bad-option', '`words` is for networks over word vectors.');
  const texts: string[][] = [];
  for (const file of words) for await (const chunk of readTexts(file, control)) texts.push(chunk);
  const files = await kind.export(model, { format, int8, texts: texts.flat(), ...control });
  await writeExport(out, files, { force });
}
