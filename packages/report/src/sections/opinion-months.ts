import { listed } from '@covtinet/core';
import type { Opinion, PartMonths, Series } from '@covtinet/opinion-analysis';
import { columnChart, lineChart } from '../charts.js';
import { folded, percent, sentences, sideBySide, table, text, type Block } from '../document.js';
import { LINE_COLOURS } from '../theme.js';
import { cellsOf, commonestLabels, shareOf, textsIn, type Cells } from './opinion-source.js';

/** A longer run of months with no text is shown as one break. */
const LONGEST_GAP = 6;
const NAMED_MONTHS = 4;

const isBreak = (month: string): boolean => month.endsWith('…');

/** Every month from the first to the last, so that a gap shows as one. A break is its first month and an ellipsis. */
function monthsOf({ cells }: Opinion): string[] {
  const dated = [...new Set(cells.flatMap(({ month }) => month ?? []))].sort();
  return dated.flatMap((month, at) => {
    const from = Temporal.PlainYearMonth.from(month);
    const { months } = from.until(dated[at + 1] ?? month, { largestUnit: 'months' });
    const after = (count: number): string => from.add({ months: count }).toString();
    if (months - 1 > LONGEST_GAP) return [month, `${after(1)}…`];
    return Array.from({ length: Math.max(1, months) }, (_, count) => after(count));
  });
}

const marked = (month: string, parts: PartMonths): string => (month in parts ? `${month}*` : month);

function describeParts(parts: PartMonths, months: string[]): string | undefined {
  const own = months.filter((month) => month in parts);
  if (own.length === 0) return undefined;
  const days = own.slice(0, NAMED_MONTHS).map((month) => `${month} (days ${parts[month].join(' to ')})`);
  const more = own.length > NAMED_MONTHS ? ` and ${own.length - NAMED_MONTHS} more` : '';
  return `* Only part of the month: ${days.join(', ')}${more}.`;
}

export const shareColumns = ({ labels }: Opinion): string[] => [
  'texts',
  ...labels.map((label) => `${label} %`),
];
export const shareCells = ({ labels }: Opinion, cells: Cells): (string | number)[] => [
  textsIn(cells),
  ...labels.map((_, label) => percent(shareOf(cells, label))),
];

/** Series of one name are told apart by their files, or else by their numbers. */
function nameSeries(series: Series[]): Series[] {
  return series.map((one, at) => {
    const alike = series.filter(({ name }) => name === one.name);
    const byFile = alike.filter(({ file }) => file === one.file).length === 1;
    return alike.length === 1 ? one : { ...one, name: `${one.name} (${byFile ? one.file : at + 1})` };
  });
}

function seriesChart({ name, file, cumulative, monthly, partMonths = {} }: Series, months: string[]): Block {
  const about = sentences(
    `${cumulative ? 'The rise of the running total' : 'The sum of the rows'}${file ? ` in ${file}` : ''}.`,
    months.some((month) => !isBreak(month) && (monthly[month] ?? null) === null) &&
      'Some months have no figure.',
    describeParts(partMonths, months),
  );
  return columnChart(
    { title: `${name}: new each month`, about },
    months.map((month) => ({
      x: marked(month, partMonths),
      y: monthly[month] ?? null,
      pale: month in partMonths,
    })),
    { x: 'month', y: 'new in the month', format: '~s' },
  );
}

function trendChart(opinion: Opinion, aspect: string | null, months: string[], lines: number[]): Block {
  const { labels, source } = opinion;
  const parts = source?.partMonths ?? {};
  const sizes = months.map((month) => textsIn(cellsOf(opinion, aspect, month))).filter(Boolean);
  const points = months.flatMap((month) => {
    const cells = cellsOf(opinion, aspect, month);
    return lines.map((label) => ({
      x: marked(month, parts),
      y: cells.length > 0 ? shareOf(cells, label) : null,
      line: labels[label],
    }));
  });
  const ends = new Set([Math.min(...sizes), Math.max(...sizes)].map((size) => size.toLocaleString('en')));
  const about = sentences(
    `Each label’s share of the texts, of which a month has ${[...ends].join(' to ')}.`,
    lines.length < labels.length && `These are the ${lines.length} commonest of ${labels.length} labels.`,
    months.some((month) => month in parts) && '* Only part of the month.',
  );
  return lineChart({ title: `Sentiment: ${aspect ?? 'all texts'}`, about }, points, {
    x: 'month',
    y: 'share of texts',
    format: '.0%',
    zero: true,
  });
}

/** Sentiment month by month, beside the series. */
export function byMonth(opinion: Opinion): Block[] {
  const months = monthsOf(opinion);
  const series = nameSeries(opinion.series);
  const shown = series.filter(({ monthly }) => months.some((month) => month in monthly));
  const dropped = series.filter((one) => !shown.includes(one)).map(({ name }) => name);
  const notes = sentences(
    months.length === 0 && 'The texts have no dates.',
    ...months.map(
      (month, at) =>
        isBreak(month) &&
        `No text is dated between ${months[at - 1]} and ${months[at + 1]}, which the charts show as one step. Check those dates.`,
    ),
    dropped.length > 0 &&
      `The series ${listed(dropped)} is left out, since it has no month in common with the texts.`,
  );
  const lead = notes ? [text(notes)] : [];
  if (months.length === 0) return lead;

  const parts = opinion.source?.partMonths ?? {};
  const heads = shareColumns(opinion);
  const partial = shown.filter(({ partMonths = {} }) => months.some((month) => month in partMonths));
  const isPartial = months.some((month) => month in parts);
  const monthTable = table(
    {
      title: 'Sentiment by month',
      about: sentences(
        'Each label’s share of the month’s texts.',
        isPartial && 'Where days are given, the texts cover only those.',
        ...partial.map(({ name, partMonths }) =>
          describeParts(partMonths!, months)!.replace('* Only', `${name} has only`),
        ),
      ),
    },
    ['month', ...(isPartial ? ['days'] : []), ...heads, ...shown.map(({ name }) => `${name}, new`)],
    months
      .filter((month) => !isBreak(month))
      .map((month) => [
        month,
        ...(isPartial ? [parts[month]?.join(' to ') ?? ''] : []),
        ...shareCells(opinion, cellsOf(opinion, null, month)),
        ...shown.map(({ monthly }) => monthly[month] ?? ''),
      ]),
  );
  const lines = commonestLabels(opinion)
    .slice(0, LINE_COLOURS.length)
    .sort((a, b) => a - b);
  const ofAspects = opinion.cells.filter(({ aspect }) => aspect !== null);
  const aspects = [...new Set(ofAspects.filter(({ month }) => month).map(({ aspect }) => aspect))];
  const everyCell = table(
    {
      title: 'Sentiment by aspect and month',
      about: 'Each label’s share of the texts about an aspect in a month.',
    },
    ['aspect', 'month', ...heads],
    ofAspects.map((cell) => [cell.aspect!, cell.month ?? 'no date', ...shareCells(opinion, [cell])]),
  );
  return [
    ...lead,
    monthTable,
    sideBySide([trendChart(opinion, null, months, lines), ...shown.map((one) => seriesChart(one, months))]),
    sideBySide(aspects.map((aspect) => trendChart(opinion, aspect, months, lines))),
    ...folded('Each aspect in each month', ofAspects.length > 0 ? [everyCell] : []),
  ];
}
