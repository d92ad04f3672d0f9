import { requireKind } from '@covtinet/classifiers-core';
import { InputError, parseCall, type RunControl } from '@covtinet/core';
import { checkExportOutput, readModel, writeExport } from '@covtinet/core/node';
import { readTexts } from '@covtinet/datasets';
import { z } from 'zod';
import { catalog } from './catalog.js';

const schema = z
  .strictObject({
    format: z.enum(['hf', 'onnx']),
    /** Store the large weights as 8-bit integers. */
    int8: z.boolean().default(false),
    /** Files of text whose words join the vocabulary of a word-vector model's export. */
    words: z.array(z.string()).default([]),
    force: z.boolean().default(false),
  })
  .refine(({ format, int8 }) => format === 'onnx' || !int8, 'int8 is for the onnx format');

export type ExportOptions = z.input<typeof schema> & RunControl;

/** Writes the model in `folder` for other programs: Python's Transformers (`hf`) or ONNX Runtime (`onnx`). */
export async function exportModel(folder: string, out: string, options: ExportOptions): Promise<void> {
  const { settings, control } = parseCall(schema, options);
  const { format, int8, words, force } = settings;
  await checkExportOutput(out, { force });
  const model = await readModel(folder);
  const kind = requireKind(catalog.kinds, model.manifest.kind);
  if (!kind.export)
    throw new InputError('bad-option', 'Only a single neural network can be exported.', {
      file: folder,
      remedy: 'Train covtinet, another word network or an hf: model.',
    });
  if (words.length > 0 && !('embeddings' in kind.options.shape))
    throw new InputError('bad-option', '`words` is for networks over word vectors.');
  const texts: string[][] = [];
  for (const file of words) for await (const chunk of readTexts(file, control)) texts.push(chunk);
  const files = await kind.export(model, {
    format,
    int8,
    texts: texts.flat(),
    ...control,
  });
  await writeExport(out, files, { force });
}
