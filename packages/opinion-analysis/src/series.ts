import { InputError, note, type RunControl } from '@covtinet/core';
import { readRecords } from '@covtinet/datasets';
import { DateColumn, findDateColumn, type DateOrder } from './dates.js';

export const SERIES_KINDS = ['auto', 'cumulative', 'daily'] as const;

export interface Series {
  name: string;
  /** Whether the file held running totals. */
  cumulative: boolean;
  /** YYYY-MM → what was new in that month; null where a running total fell. */
  monthly: Record<string, number | null>;
}

interface SeriesOptions extends RunControl {
  seriesKind: (typeof SERIES_KINDS)[number];
  seriesDateOrder?: DateOrder;
}

/** A running total falls now and then, by a correction. A daily count falls about half the time. */
const MOST_FALLS = 0.1;
const MISSING = /^(|n\/?a|nan|null|-)$/i;
/** Thousands may be grouped, in threes or as in India. */
const GROUPED = /^-?[1-9]\d{0,2}((,\d{2,3})*,\d{3}(\.\d+)?|([ '\u00a0\u202f]\d{3})+([.,]\d+)?)$/;

/** The numbers of a column, with NaN for gaps; nothing if it is a column of names. */
function numbersOf(
  name: string,
  cells: { value: string; line: number }[],
  file: string,
): number[] | undefined {
  const values = cells.map(({ value }) => value.trim());
  const hasPointGroups = values.some((value) =>
    /^-?\d{1,3}(\.\d{3}){2,}(,\d+)?$|^-?\d+(\.\d{3})*,(\d\d?|\d{4,})$/.test(value),
  );
  const numbers = values.map((value) => {
    if (MISSING.test(value)) return NaN;
    if (hasPointGroups) return Number(value.replace(/[. ]/g, '').replace(',', '.'));
    return Number(
      GROUPED.test(value) ? value.replace(/,(?=\d{3}|\d\d,)|[ '\u00a0\u202f]/g, '').replace(',', '.') : value,
    );
  });
  const bad = [...values.keys()].filter(
    (row) => !Number.isFinite(numbers[row]) && !MISSING.test(values[row]),
  );
  if (bad.length >= numbers.filter(Number.isFinite).length) return undefined;
  if (bad.length === 0) return numbers;
  throw new InputError('bad-data', `"${values[bad[0]]}" in the column "${name}" is not a number.`, {
    file,
    line: cells[bad[0]].line,
  });
}

function byMonth(points: [day: string, value: number][], cumulative: boolean): Series['monthly'] {
  const totals = new Map<string, number>();
  // What a running total had reached on its first day belongs to no known month.
  points.forEach(([day, value], at) => {
    const month = day.slice(0, 7);
    totals.set(
      month,
      (totals.get(month) ?? 0) + (cumulative ? value - points[Math.max(0, at - 1)][1] : value),
    );
  });
  return Object.fromEntries(
    [...totals].map(([month, total]) => [month, cumulative && total < 0 ? null : total]),
  );
}

/** Every column of numbers in a dated table, as monthly amounts. */
export async function readSeries(file: string, options: SeriesOptions): Promise<Series[]> {
  const { columns, rows } = await readRecords(file, ['date', 'day', 'month', 'time', 'তারিখ'], options);
  const dateColumn = findDateColumn(columns, file);
  if (!dateColumn)
    throw new InputError('bad-column', 'No column holds dates.', { file, remedy: 'Name one "date".' });
  const dates = new DateColumn('--series-date-order', options.seriesDateOrder);
  for (const { cells, line } of rows) dates.see({ value: cells[dateColumn], file, line });
  const dayOf = dates.reader();
  const dated = rows
    .flatMap((row) => [dayOf(row.cells[dateColumn]) ?? []].flat().map((day) => ({ ...row, day })))
    .sort((a, b) => a.day.localeCompare(b.day));
  const repeat = dated.find(({ day }, at) => day === dated[at - 1]?.day);
  if (repeat)
    throw new InputError('bad-data', `There are two rows for ${repeat.day}.`, {
      file,
      line: repeat.line,
      remedy: 'Keep the rows of one place.',
    });

  const found = columns.flatMap((name) => {
    const cells = dated.map(({ cells, line }) => ({ value: cells[name], line }));
    const numbers = name === dateColumn ? undefined : numbersOf(name, cells, file);
    if (!numbers) return [];
    const points = dated
      .map(({ day }, at): [string, number] => [day, numbers[at]])
      .filter(([, value]) => !Number.isNaN(value));
    const changes = points
      .slice(1)
      .map(([, value], at) => value - points[at][1])
      .filter(Boolean);
    const rises =
      changes.length > 0 && changes.filter((change) => change < 0).length <= MOST_FALLS * changes.length;
    const cumulative =
      options.seriesKind === 'auto' ? rises && !/new|daily/i.test(name) : options.seriesKind === 'cumulative';
    note(options, `${file}: taking "${name}" as ${cumulative ? 'a running total' : 'amounts to add up'}.`);
    return [{ name, cumulative, monthly: byMonth(points, cumulative) }];
  });
  if (found.length === 0) throw new InputError('bad-column', 'No column holds numbers.', { file });
  return found;
}
