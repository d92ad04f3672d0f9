import { InputError, type RunControl } from '@covtinet/core';
import { checkTitles, isComment, nameOf, readFields, type FieldRow } from './read-fields.js';

/** a is to b as c is to d. */
export type Analogy = readonly [a: string, b: string, c: string, d: string];

export interface AnalogyCategory {
  name: string;
  questions: readonly Analogy[];
}

const LAYOUT = 'Each row needs four words, a b c d; a row ": name" starts a category.';
const HEADER = /^(a,b,c,d|((word|term|w)[ _]?[1-4a-d],){3}.*)$/i;

const isSection = ({ fields }: FieldRow): boolean =>
  /^:($|\s)/.test(fields[0]) || (fields.length === 1 && /^:/.test(fields[0]));
const isHeader = ({ fields }: FieldRow): boolean => HEADER.test(fields.join());
const isQuestion = (row: FieldRow): boolean =>
  row.fields.length === 4 && row.fields.every(Boolean) && !isSection(row) && !isHeader(row);

/** Reads analogies from text, CSV, TSV or xlsx. Those before any `: name` row take the file's name as category. */
export async function readAnalogies(file: string, control: RunControl = {}): Promise<AnalogyCategory[]> {
  const rows = (await readFields(file, 4, control)).filter((row) => !isComment(row));
  const unexpected = ({ line, fields }: FieldRow): InputError =>
    new InputError('bad-file', `This row has ${fields.filter(Boolean).length} words.`, {
      file,
      line,
      remedy: LAYOUT,
    });
  if (!rows.some(isQuestion))
    throw new InputError('bad-file', 'This file has no analogies.', { file, remedy: LAYOUT });
  const first = rows.findIndex((row) => isSection(row) || isQuestion(row));
  checkTitles(rows.slice(0, first), file, control, unexpected);

  const categories = [{ name: nameOf(file), questions: [] as Analogy[] }];
  for (const row of rows.slice(first)) {
    const [a, b, c, d] = row.fields;
    if (isSection(row)) categories.push({ name: row.fields.join(' ').slice(1).trim(), questions: [] });
    else if (isQuestion(row)) categories[categories.length - 1].questions.push([a, b, c, d]);
    else if (!isHeader(row)) throw unexpected(row);
  }
  return categories.filter(({ questions }) => questions.length > 0);
}
