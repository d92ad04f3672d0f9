import { parseCall } from '@covtinet/core';
import { mapRows, readOptions, readRows, type ReadOptions, type Row } from '@covtinet/datasets';
import type { Readable } from 'node:stream';
import { explain, explainOptions, type ExplainOptions, type Explanation } from './explain.js';
import type { Predictor } from './log-odds.js';
import {
  strongestOptions,
  strongestWords,
  type LabelWords,
  type StrongestOptions,
} from './strongest-words.js';

const schema = explainOptions.extend(readOptions.shape);

export type ExplainRowsOptions = ExplainOptions & ReadOptions;
export type ExplainedRow<Label extends string = string> = Row & Explanation<Label>;

/** Streams an explanation for every row of a file, or line of a stream, in order. */
export function explainRows<Label extends string>(
  model: Predictor<Label>,
  input: string | Readable,
  given: ExplainRowsOptions = {},
): AsyncGenerator<ExplainedRow<Label>[]> {
  parseCall(schema, given);
  const { label, tries, ...options } = given;
  return mapRows(input, (texts, control) => explain(model, texts, { label, tries, ...control }), {
    ...options,
    stage: 'Explaining',
  });
}

/** `strongestWords`, among the words of a file's or a stream's texts. */
export async function strongestWordsIn<Label extends string>(
  model: Predictor<Label>,
  input: string | Readable,
  given: Omit<StrongestOptions, 'texts'> & ReadOptions = {},
): Promise<LabelWords<Label>[]> {
  const { control } = parseCall(strongestOptions.omit({ texts: true }).extend(readOptions.shape), given);
  const { label, top, ...options } = given;
  const texts: string[] = [];
  for await (const rows of readRows(input, options)) for (const { text } of rows) texts.push(text);
  return strongestWords(model, { label, top, texts, ...control });
}
