import { labelKey } from '@covtinet/core';
import { isEmpty, type RawRow } from './formats/format.js';

/** What a column's cells look like. */
export interface Content {
  /** The cells that are not empty. */
  values: string[];
  /** Their share of all cells. */
  filled: number;
  meanLength: number;
  meanWords: number;
  numeric: boolean;
  /** Mostly letters: not numbers, dates, links or mappings. */
  verbal: boolean;
  /** A few short values that repeat. */
  categorical: boolean;
}

const MOST_SAMPLED = 1000;
/** A column with more distinct values, such as a place or a count, is not taken for labels unasked. */
const MOST_CATEGORIES = 100;
const DATE_OR_LINK =
  /^\s*(?:https?:\/\/\S+$|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:$|[ T]\d))|^\w{3} \w{3} \d\d \d\d:/;

export const isNumber = (cell: string): boolean =>
  /^[+-]?\p{Nd}[\p{Nd}.,]*(?:e[+-]?\d+)?$/iu.test(cell.trim());

export function describeColumn(rows: readonly RawRow[], column: number): Content {
  const values: string[] = [];
  // Evenly spread, since files are often sorted by label.
  const stride = Math.ceil(rows.length / MOST_SAMPLED);
  for (let index = 0; index < rows.length; index += stride) {
    const cell = rows[index].cells[column];
    if (!isEmpty(cell)) values.push(cell.slice(0, 200));
  }
  const mean = (measure: (value: string) => number | boolean): number =>
    values.reduce((sum, value) => sum + Number(measure(value)), 0) / Math.max(1, values.length);
  const meanLength = mean((value) => value.length);
  const dated = mean((value) => DATE_OR_LINK.test(value)) > 0.5;
  const numeric = mean(isNumber) > 0.9;
  const mapped = mean((value) => /^\s*\{\s*["']/.test(value)) > 0.9;
  const repeats = (): boolean =>
    new Set(values.map(labelKey)).size <= Math.min(MOST_CATEGORIES, Math.ceil(values.length / 2));
  return {
    values,
    filled: (values.length * stride) / rows.length,
    meanLength,
    meanWords: mean((value) => value.trim().split(' ').length),
    numeric,
    verbal: !dated && !numeric && !mapped && mean((value) => /[\p{L}\p{So}]/u.test(value)) > 0.5,
    categorical: !dated && values.length > 1 && (meanLength < 60 || mapped) && repeats(),
  };
}
