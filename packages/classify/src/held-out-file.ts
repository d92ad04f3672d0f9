import { labelsOf, type AnyExample, type Prediction } from '@covtinet/core';
import type { OutputRow, WriteOptions } from '@covtinet/datasets';

/** A labelled text, and the answer of a model that had not learnt from it. */
export interface HeldOutRow {
  /** Which run answered: its `fold`, from 1, and perhaps its model and seed. */
  run: { model?: string; seed?: number; fold: number };
  example: AnyExample;
  prediction: Prediction;
}

type Rules = Pick<WriteOptions, 'force' | 'inputs'>;

const isOurs = (columns: string[]): boolean =>
  columns.includes('fold') && columns.includes('predicted_label');

function cellsOf({ run, example, prediction }: HeldOutRow): OutputRow {
  const row: OutputRow = { ...run };
  if (example.id !== undefined) row.id = example.id;
  row.text = example.text;
  row.label = labelsOf(example).join(';');
  row.predicted_label = labelsOf(prediction).join(';');
  for (const [label, probability] of Object.entries(prediction.scores))
    row[`probability_${label}`] = probability;
  return row;
}

/** Throws unless `writeHeldOut` may write at `path`. */
export async function checkHeldOutFile(path: string, rules: Rules): Promise<void> {
  await (await import('@covtinet/datasets')).checkRowsOutput(path, { ...rules, isOurs });
}

/** Writes chunks of held-out predictions as CSV, TSV, xlsx or JSON Lines. */
export async function writeHeldOut(
  path: string,
  chunks: AsyncIterable<HeldOutRow[]> | Iterable<HeldOutRow[]>,
  rules: Rules = {},
): Promise<void> {
  async function* table(): AsyncGenerator<OutputRow[]> {
    for await (const rows of chunks) yield rows.map(cellsOf);
  }
  await (await import('@covtinet/datasets')).writeRows(path, table(), { ...rules, isOurs });
}
