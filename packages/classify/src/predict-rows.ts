import type { Classifier, OpenPrediction, Prediction, PredictOptions } from '@covtinet/core';
import {
  expandPaths,
  mapRows,
  writeRows,
  type OutputRow,
  type ReadOptions,
  type Row,
} from '@covtinet/datasets';
import type { Readable } from 'node:stream';

export type PredictedRow<Answer = Prediction> = Row & Answer;
export type PredictRowsOptions = ReadOptions & PredictOptions;

const LABEL_COLUMN = 'predicted_label';

/** Streams a prediction for every row of a file, or line of a stream, in order and in flat memory. */
export function predictRows(
  model: Classifier,
  input: string | Readable,
  options?: PredictRowsOptions & { abstain?: undefined },
): AsyncGenerator<PredictedRow[]>;
export function predictRows(
  model: Classifier,
  input: string | Readable,
  options?: PredictRowsOptions,
): AsyncGenerator<PredictedRow<OpenPrediction>[]>;
export function predictRows(
  model: Classifier,
  input: string | Readable,
  { top, abstain, ...options }: PredictRowsOptions = {},
): AsyncGenerator<PredictedRow<OpenPrediction>[]> {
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
