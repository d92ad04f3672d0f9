import { InputError, note, type RunControl } from '@covtinet/core';
import { readRecords } from '@covtinet/datasets';
import { basename } from 'node:path';
import { DateColumn, findDateColumn, type DateOrder } from './dates.js';
import { partMonths, type PartMonths } from './part-months.js';
import { isRunningTotal, type Point } from './running-total.js';

export const SERIES_KINDS = ['auto', 'cumulative', 'daily'] as const;

export interface Series {
  name: string;
  /** Whether the file held running totals. */
  cumulative: boolean;
  /** YYYY-MM → what was new in that month; null where a running total fell, or has only its first row. */
  monthly: Record<string, number | null>;
  /** The name of its file. Absent from older results, as is the next. */
  file?: string;
  partMonths?: PartMonths;
}

interface SeriesOptions extends RunControl {
  seriesKind: (typeof SERIES_KINDS)[number];
  seriesDateOrder?: DateOrder;
  encoding?: string;
}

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

function byMonth(points: Point[], cumulative: boolean): Series['monthly'] {
  const totals = new Map<string, number>();
  // What a running total had reached on its first day belongs to no known month.
  points.forEach(([day, value], at) => {
    const month = day.slice(0, 7);
    totals.set(
      month,
      (totals.get(month) ?? 0) + (cumulative ? value - points[Math.max(0, at - 1)][1] : value),
    );
  });
  const firstKnown = points[1]?.[0].slice(0, 7) ?? '9999';
  return Object.fromEntries(
    [...totals].map(([month, total]) => [
      month,
      cumulative && (total < 0 || month < firstKnown) ? null : total,
    ]),
  );
}

/** Every column of numbers in a dated table, as monthly amounts, and the names of the other columns. */
export async function readSeries(
  file: string,
  options: SeriesOptions,
): Promise<{ found: Series[]; unused: string[] }> {
  const { columns, rows } = await readRecords(file, ['date', 'day', 'month', 'time', 'তারিখ'], options);
  const dateColumn = findDateColumn(columns, file);
  if (!dateColumn)
    throw new InputError('bad-column', 'No column holds dates.', { file, remedy: 'Name one "date".' });
  const dates = new DateColumn('seriesDateOrder', options.seriesDateOrder);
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
      .map(({ day }, at): Point => [day, numbers[at]])
      .filter(([, value]) => !Number.isNaN(value));
    const { seriesKind } = options;
    const cumulative = seriesKind === 'auto' ? isRunningTotal(name, points) : seriesKind === 'cumulative';
    if (cumulative === undefined) {
      throw new InputError(
        'bad-data',
        `The numbers under "${name}" fit both a running total and amounts to add up.`,
        {
          file,
          remedy:
            'Set `seriesKind` to cumulative or daily (also for weekly or monthly amounts), or start the name of the column with "cumulative" or "new".',
        },
      );
    }
    note(options, `${file}: taking "${name}" as ${cumulative ? 'a running total' : 'amounts to add up'}.`);
    return [
      {
        name,
        cumulative,
        monthly: byMonth(points, cumulative),
        file: basename(file),
        partMonths: partMonths(points.map(([day]) => day)),
      },
    ];
  });
  if (found.length === 0) throw new InputError('bad-column', 'No column holds numbers.', { file });
  const unused = columns.filter((name) => name !== dateColumn && !found.some((one) => one.name === name));
  return { found, unused };
}
