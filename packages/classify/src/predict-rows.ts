import {
  parseCall,
  predictOptions,
  type Classifier,
  type OpenPrediction,
  type Prediction,
  type PredictOptions,
} from '@covtinet/core';
import {
  expandPaths,
  mapRows,
  readOptions,
  writeRows,
  type OutputRow,
  type ReadOptions,
  type Row,
} from '@covtinet/datasets';
import type { Readable } from 'node:stream';
import { z } from 'zod';

const schema = z.strictObject({ ...readOptions.shape, ...predictOptions.shape });

export type PredictedRow<Answer = Prediction> = Row & Answer;
export type PredictRowsOptions = ReadOptions & PredictOptions;

const LABEL_COLUMN = 'predicted_label';

/** Streams a prediction for every row of a file, or line of a stream, in order and in flat memory. */
export function predictRows<Label extends string>(
  model: Classifier<Label>,
  input: string | Readable,
  options?: PredictRowsOptions & { abstain?: undefined },
): AsyncGenerator<PredictedRow<Prediction<Label>>[]>;
export function predictRows<Label extends string>(
  model: Classifier<Label>,
  input: string | Readable,
  options?: PredictRowsOptions,
): AsyncGenerator<PredictedRow<OpenPrediction<Label>>[]>;
export function predictRows(
  model: Classifier,
  input: string | Readable,
  given: PredictRowsOptions = {},
): AsyncGenerator<PredictedRow<OpenPrediction>[]> {
  parseCall(schema, given);
  const { top, abstain, ...options } = given;
  return mapRows(input, (texts, control) => model.predict(texts, { top, abstain, ...control }), {
    ...options,
    stage: 'Predicting',
  });
}

/**
 * Writes the input's columns, `predicted_label` and a `probability_` column for each label, as CSV, TSV, xlsx
 * or JSON Lines. `force` replaces only an earlier file of predictions.
 */
export async function writePredictions(
  model: Classifier,
  input: string | Readable,
  out: string,
  { force, ...options }: PredictRowsOptions & { force?: boolean } = {},
): Promise<void> {
  parseCall(schema, options);
  async function* table(): AsyncGenerator<OutputRow[]> {
    for await (const rows of predictRows(model, input, options))
      yield rows.map((row) => withPrediction(row, options.abstain !== undefined));
  }
  const inputs = typeof input === 'string' ? await expandPaths(input) : [];
  await writeRows(out, table(), { force, inputs, isOurs: (columns) => columns.includes(LABEL_COLUMN) });
}

/** Where the input has a column of one of our names, it is kept and ours gets a suffix. */
function withPrediction(
  { cells, label, labels, scores, familiarity, top = [] }: PredictedRow<OpenPrediction>,
  withFamiliarity: boolean,
): OutputRow {
  const row: OutputRow = { ...cells };
  const put = (name: string, value: string | number): void => {
    let free = name;
    for (let copy = 2; Object.hasOwn(row, free); copy++) free = `${name}_${copy}`;
    row[free] = value;
  };
  put(LABEL_COLUMN, labels?.join(';') ?? label ?? '');
  if (withFamiliarity) put('familiarity', familiarity!);
  top.forEach((choice, place) => put(`top_${place + 1}`, choice.label));
  for (const [name, probability] of Object.entries(scores)) put(`probability_${name}`, probability);
  return row;
}
