import { InputError, type RunControl } from '@covtinet/core';
import { checkTitles, isComment, MAX_TITLE_ROWS, nameOf, readFields, type FieldRow } from './read-fields.js';

/** a is to b as c is to d. */
export type Analogy = readonly [a: string, b: string, c: string, d: string];

export interface AnalogyCategory {
  name: string;
  questions: readonly Analogy[];
}

const LAYOUT = 'Each row needs four words, a b c d; a row ": name" starts a category.';
/** `a` to `d`, or `word1` to `word4` and the like. */
const WORD_COLUMN = /^(?:(?:word|term|w)[ _]?([1-4a-d])|([a-d]))$/;
const CATEGORY_COLUMN = /^(category|section|relation|type)$/i;

const isSection = ({ fields }: FieldRow): boolean =>
  fields[0].startsWith(':') && (fields.length !== 4 || /^:($|\s)/.test(fields[0]));

/** If the row is a header, the columns of a, b, c and d. */
function wordColumns({ fields }: FieldRow): number[] | undefined {
  const roles = fields.map((field) => {
    const [, numbered, lettered] = WORD_COLUMN.exec(field.toLowerCase()) ?? [];
    return '1234abcd'.indexOf(numbered ?? lettered) % 4;
  });
  const columns = [0, 1, 2, 3].map((role) => roles.indexOf(role));
  return columns.includes(-1) ? undefined : columns;
}

/**
 * Reads analogies from text, CSV, TSV or xlsx. A question's category is that of its `category` column, or
 * of the last `: name` row, or else the file's name.
 */
export async function readAnalogies(file: string, control: RunControl = {}): Promise<AnalogyCategory[]> {
  const rows = (await readFields(file, 4, control)).filter((row) => !isComment(row));
  const header = rows.slice(0, MAX_TITLE_ROWS).find(wordColumns);
  const columns = (header && wordColumns(header)) ?? [0, 1, 2, 3];
  const categoryColumn = header?.fields.findIndex((field) => CATEGORY_COLUMN.test(field)) ?? -1;
  const isHeader = ({ fields }: FieldRow): boolean => fields.join() === header?.fields.join();
  const isQuestion = (row: FieldRow): boolean =>
    row.fields.length <= (header?.fields.length ?? 4) &&
    columns.every((column) => row.fields[column]) &&
    !isHeader(row);
  const unexpected = ({ line, fields }: FieldRow): InputError =>
    new InputError('bad-file', `This row has ${fields.filter(Boolean).length} words.`, {
      file,
      line,
      remedy: LAYOUT,
    });
  const first = header
    ? rows.indexOf(header) + 1
    : rows.findIndex((row) => isSection(row) || isQuestion(row));
  const data = first < 0 ? [] : rows.slice(first);
  if (!data.some(isQuestion))
    throw new InputError('bad-file', 'This file has no analogies.', { file, remedy: LAYOUT });
  checkTitles(rows.slice(0, first), file, control, unexpected);

  const categories = new Map<string, Analogy[]>();
  let section = nameOf(file);
  for (const row of data) {
    if (isSection(row)) {
      section = row.fields.join(' ').slice(1).trim();
    } else if (isQuestion(row)) {
      const name = row.fields[categoryColumn] || section;
      const [a, b, c, d] = columns.map((column) => row.fields[column]);
      if (!categories.has(name)) categories.set(name, []);
      categories.get(name)!.push([a, b, c, d]);
    } else if (!isHeader(row)) {
      throw unexpected(row);
    }
  }
  return Array.from(categories, ([name, questions]) => ({ name, questions }));
}
