import { InputError, type RunControl } from '@covtinet/core';
import { checkTitles, isComment, nameOf, readFields, type FieldRow } from './read-fields.js';

/** Two words, and how alike people judged them, on any scale. */
export type WordPair = readonly [one: string, other: string, rating: number];

export interface PairSet {
  name: string;
  pairs: readonly WordPair[];
}

const RATING_NAME = /mean|average|score|sim|rating|gold|human/i;
/** A rating that is missing or mistyped, not a column's name. */
const FAILED_RATING = /^\P{L}*$|^(#.*|n\/?a|nan|null|none|-?inf(inity)?)$|\d[.,]\d/iu;
const LAYOUT = 'Each row needs two words and a rating.';

/** Takes a decimal comma and Bengali digits too. NaN if the field is not a number. */
function toNumber(field = ''): number {
  const plain = field
    .normalize('NFKC')
    .replace(',', '.')
    .replace(/[০-৯]/g, (digit) => String(digit.charCodeAt(0) - 0x9e6));
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

const isNumber = (field?: string): boolean => Number.isFinite(toNumber(field));

/** Reads rated word pairs from text, CSV, TSV or xlsx. Titles, a header and `#` comments are left out. */
export async function readPairs(file: string, control: RunControl = {}): Promise<PairSet> {
  const rows = await readFields(file, 3, control);
  const sample = rows.filter((row) => row.fields.length >= 3 && row.fields.some(isNumber)).slice(0, 200);
  const width = Math.max(0, ...sample.map(({ fields }) => fields.length));
  const columns = Array.from({ length: width }, (_, column) => column);
  const mostly = (test: (field?: string) => boolean): number[] =>
    columns.filter(
      (column) => 2 * sample.filter(({ fields }) => test(fields[column])).length > sample.length,
    );
  const numeric = mostly(isNumber);
  const [one, other] = mostly(Boolean).filter((column) => !numeric.includes(column));
  if (other === undefined || numeric.length === 0) {
    throw new InputError('bad-file', 'This file has no rated word pairs.', { file, remedy: LAYOUT });
  }
  // A number before the words is a row number, unless there is no other.
  const after = numeric.filter((column) => column > other);
  const rating = ratingColumn(after.length > 0 ? after : numeric, rows, file);

  const isPair = ({ fields }: FieldRow): boolean =>
    Boolean(fields[one] && fields[other]) && isNumber(fields[rating]);
  const unexpected = ({ line }: FieldRow): InputError =>
    new InputError('bad-file', 'This row is not a rated word pair.', { file, line, remedy: LAYOUT });
  const first = rows.findIndex(isPair);
  if (first < 0) throw unexpected(sample[0]);
  const above: FieldRow | undefined = rows[first - 1];
  if (above?.fields[other] && !isComment(above) && FAILED_RATING.test(above.fields[rating] ?? ''))
    throw unexpected(above);
  checkTitles(rows.slice(0, first), file, control, unexpected);
  const header = above?.fields.join();
  const data = rows
    .slice(first)
    .filter((row) => isPair(row) || !(isComment(row) || row.fields.join() === header));
  const pairs = data.map((row): WordPair => {
    // An extra field may be the second half of a rating such as 7,5.
    if (!isPair(row) || (numeric.length === 1 && isNumber(row.fields[rating + 1]))) throw unexpected(row);
    return [row.fields[one], row.fields[other], toNumber(row.fields[rating])];
  });
  return { name: nameOf(file), pairs };
}

function ratingColumn(candidates: number[], rows: FieldRow[], file: string): number {
  if (candidates.length === 1) return candidates[0];
  for (const { fields } of rows.slice(0, 20)) {
    const named = candidates.filter((column) => RATING_NAME.test(fields[column] ?? ''));
    // A column of deviations is named after the rating, as in "SD(SimLex)", and comes later.
    if (named.length === 1 || (named.length > 1 && /^(sd|std)/i.test(fields[named[1]]))) return named[0];
  }
  const numbers = candidates.map((column) => column + 1).join(', ');
  throw new InputError('bad-column', `Any of columns ${numbers} could be the rating.`, {
    file,
    remedy: 'Remove the others, or call that one alone "score" in a header.',
  });
}
