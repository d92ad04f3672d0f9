// A date is taken as written: no time zone moves it to another day.
import { InputError } from '@covtinet/core';

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** The day, as YYYY-MM-DD, under each order that makes it a real one. */
type Readings = Partial<Record<DateOrder, string>>;

/** Each month's names: long and short, alone and beside a day. */
const MONTHS = new Map([['sept', 9]]);
for (const locale of ['en', 'bn']) {
  for (const options of [
    { month: 'long' },
    { month: 'short' },
    { month: 'short', day: 'numeric' },
  ] as const) {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
    for (let month = 1; month <= 12; month++) {
      const { value } = format.formatToParts(Date.UTC(2000, month - 1)).find(({ type }) => type === 'month')!;
      MONTHS.set(spelling(value), month);
    }
  }
}

const TIME =
  /[t ]?\b\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt)? ?([+-]\d\d:?(\d\d)?)?|t\d\d:?\d\d.*$/;
/** Excel counts days from here. */
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

function spelling(text: string): string {
  const plain = text.normalize('NFC').toLowerCase().replaceAll('ী', 'ি');
  return plain.replace(/[০-৯]/g, (digit) => String(digit.charCodeAt(0) - '০'.charCodeAt(0)));
}

const dayAt = (milliseconds: number): string => new Date(milliseconds).toISOString().slice(0, 10);

function realDay(year: string, month: string | number, day: string | number): string | undefined {
  // As in POSIX, 69 to 99 are the last century's.
  const full = year.length === 2 ? Number(year) + (Number(year) < 69 ? 2000 : 1900) : Number(year);
  const date = new Date(Date.UTC(full, Number(month) - 1, Number(day)));
  const exists = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  return exists && full >= 1000 && full <= 9999 ? dayAt(date.getTime()) : undefined;
}

function fromNumber(text: string): string | undefined {
  const { length } = text.split('.')[0];
  if (length === 8) return realDay(text.slice(0, 4), text.slice(4, 6), text.slice(6, 8));
  const milliseconds = { 5: EXCEL_EPOCH + Number(text) * 864e5, 10: Number(text) * 1000, 13: Number(text) }[
    length
  ];
  return milliseconds === undefined ? undefined : dayAt(milliseconds);
}

export function readingsOf(cell: string): Readings {
  const text = spelling(cell.trim());
  const either = (day?: string): Readings => ({ dmy: day, mdy: day });
  const date = text.slice(0, 100).replace(TIME, ' ').trim();
  if (/^\d+(\.\d+)?$/.test(date)) return either(fromNumber(date));
  const numbers = date.match(/\d+/g) ?? ([] as string[]);
  const month = date
    .match(/[\p{L}\p{M}]+/gu)
    ?.map((word) => MONTHS.get(word))
    .find(Boolean);
  const [a, b, c] = numbers;
  if (month && numbers.length === 1) return either(a.length === 4 ? realDay(a, month, 1) : undefined);
  if (month && numbers.length === 2)
    return either(a.length === 4 ? realDay(a, month, b) : realDay(b, month, a));
  if (month || numbers.length < 2 || numbers.length > 3) return {};
  if (a.length === 4) return either(c || !/\p{L}/u.test(date) ? realDay(a, b, c ?? 1) : undefined);
  // With a word that is no known month, the small number may be a day.
  if (!c) return either(b.length === 4 && !/\p{L}/u.test(date) ? realDay(b, a, 1) : undefined);
  return { dmy: realDay(c, b, a), mdy: realDay(c, a, b) };
}

interface Cell {
  value: string;
  file: string;
  line: number;
}

/** Settles whether a column puts the day or the month first: show it every cell, then ask for its `reader`. */
export class DateColumn {
  /** For each order, the first cell that only it can read. */
  readonly #proofs: Partial<Record<DateOrder, Cell>> = {};
  #open?: Cell;

  constructor(
    private readonly option: string,
    private readonly given?: DateOrder,
  ) {}

  see(cell: Cell): Readings {
    if (cell.value.trim() === '') return {};
    const readings = readingsOf(cell.value);
    const orders = (this.given ? [this.given] : DATE_ORDERS).filter((order) => readings[order]);
    if (orders.length === 0) {
      const problem = `"${cell.value.slice(0, 40)}" is not a date${this.given ? ` in the order ${this.given}` : ''}.`;
      throw new InputError('bad-data', problem, { ...cell, remedy: 'Write dates such as 2020-03-22.' });
    }
    if (orders.length === 1) this.#proofs[orders[0]] ??= cell;
    else if (readings.dmy !== readings.mdy) this.#open ??= cell;
    return readings;
  }

  /** From a cell to its day, as YYYY-MM-DD, or to nothing if it is empty. */
  reader(): (value: string) => string | undefined {
    const { dmy, mdy } = this.#proofs;
    if (dmy && mdy) {
      const problem = `"${mdy.value}" has the month first, but "${dmy.value}" (${dmy.file}:${dmy.line}) has the day first.`;
      throw new InputError('bad-data', problem, { ...mdy, remedy: 'Write all dates one way.' });
    }
    if (!dmy && !mdy && this.#open) {
      throw new InputError(
        'bad-data',
        `Nothing shows whether "${this.#open.value}" has the day or the month first.`,
        {
          ...this.#open,
          remedy: `Set \`${this.option}\` to dmy or mdy.`,
        },
      );
    }
    return (value) => readingsOf(value)[mdy ? 'mdy' : 'dmy'];
  }
}

const DATE_NAMES = [
  /^(tweet ?)?(date|date ?time|created( ?at)?|timestamp|তারিখ)$/,
  /date|^(day|month|time|published|posted)( |$)/,
];

/** The column that holds the dates: that which is `wanted`, or else the one whose name says so. */
export function findDateColumn(
  columns: string[],
  file: string,
  wanted?: string | number,
): string | undefined {
  const loose = (name: string): string => name.trim().toLowerCase().replace(/[_-]/g, ' ');
  const list = `The columns are: ${columns.join(', ')}.`;
  if (wanted !== undefined) {
    const found =
      columns.find((name) => loose(name) === loose(String(wanted))) ?? columns[Number(wanted) - 1];
    if (found === undefined)
      throw new InputError('bad-column', `There is no column "${wanted}".`, { file, remedy: list });
    return found;
  }
  const [found = []] = DATE_NAMES.map((pattern) =>
    columns.filter((name) => pattern.test(loose(name).replace(/candidate|validate/, ''))),
  ).filter(({ length }) => length > 0);
  if (found.length < 2) return found[0];
  throw new InputError('bad-column', `Any of ${found.join(', ')} could hold the date.`, {
    file,
    remedy: 'Name one with `dateColumn` or, in a series, keep only one.',
  });
}
