import type { Opinion } from '@covtinet/opinion-analysis';
import { lineChart } from '../charts.js';
import { percent, sideBySide, table, text, type Block, type Section } from '../document.js';

const aspectName = (aspect: string | null): string => aspect ?? 'all texts';

/** Every month from the first to the last, so that a gap shows as one. */
function monthsOf({ cells }: Opinion): string[] {
  const numbers = cells.flatMap(({ month }) =>
    month ? 12 * Number(month.slice(0, 4)) + Number(month.slice(5)) - 1 : [],
  );
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  return Array.from(
    { length: Math.max(0, last - first + 1) },
    (_, at) => `${Math.floor((first + at) / 12)}-${String(((first + at) % 12) + 1).padStart(2, '0')}`,
  );
}

function sentiment(opinion: Opinion): Block[] {
  const { labels, cells, series } = opinion;
  const [months, aspects] = [
    monthsOf(opinion),
    [null, ...new Set(cells.flatMap(({ aspect }) => aspect ?? []))],
  ];
  const shares = (some: Opinion['cells']): (string | number)[] => {
    const texts = some.reduce((total, cell) => total + cell.texts, 0);
    return [
      texts,
      ...labels.map((_, label) =>
        percent(some.reduce((total, { counts }) => total + counts[label], 0) / texts),
      ),
    ];
  };
  const cellsOf = (aspect: string | null, month?: string): Opinion['cells'] =>
    cells.filter((cell) => cell.aspect === aspect && (!month || cell.month === month));
  const heads = ['texts', ...labels.map((label) => `${label} %`)];
  const byAspect = table(
    'Sentiment by aspect',
    ['aspect', ...heads],
    aspects.map((aspect) => [aspectName(aspect), ...shares(cellsOf(aspect))]),
  );
  if (months.length === 0) return [byAspect, text('The texts have no dates.')];

  const trend = (aspect: string | null): Block => {
    const points = months.flatMap((x) => {
      const [cell] = cellsOf(aspect, x);
      return labels.map((line, label) => ({ x, line, y: cell ? cell.counts[label] / cell.texts : null }));
    });
    return lineChart(`Sentiment: ${aspectName(aspect)}`, points, {
      x: 'month',
      y: 'share of texts',
      format: '.0%',
      zero: true,
    });
  };
  const amounts = series.map(({ name, monthly }) =>
    lineChart(
      `${name}: new each month`,
      months.map((x) => ({ x, y: monthly[x] ?? null, line: name })),
      { x: 'month', y: 'amount', format: '~s', zero: true },
    ),
  );
  const monthRows = months.map((month) => [
    month,
    ...shares(cellsOf(null, month)),
    ...series.map(({ monthly }) => monthly[month] ?? ''),
  ]);
  const allRows = cells
    .filter(({ aspect }) => aspect !== null)
    .map((cell) => [cell.aspect!, cell.month ?? 'no date', ...shares([cell])]);
  return [
    byAspect,
    table('Sentiment by month', ['month', ...heads, ...series.map(({ name }) => `${name}, new`)], monthRows),
    sideBySide([trend(null), ...amounts]),
    sideBySide(aspects.slice(1).map(trend)),
    {
      type: 'folded',
      title: 'Each aspect in each month',
      blocks: [table('Sentiment by aspect and month', ['aspect', 'month', ...heads], allRows)],
    },
  ];
}

function lexicon({ groups }: Opinion): Block[] {
  const classes = ['positive', 'neutral', 'negative'] as const;
  const polarity = groups.map(({ name, texts, polarity: own }) => [
    name,
    texts,
    ...classes.flatMap((one) => [own[one].texts, percent(own[one].texts / texts)]),
  ]);
  const spaced = (name: string): string => name.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`);
  const counts = Object.keys(groups[0].lexiconCounts).map((name) => [
    spaced(name),
    ...groups.map(({ lexiconCounts }) => lexiconCounts[name] ?? 0),
  ]);
  return [
    table('Lexicon polarity', ['group', 'texts', ...classes.flatMap((one) => [one, `${one} %`])], polarity),
    ...groups.map(({ name, polarity: own }) =>
      sideBySide(
        classes.map((one) => ({ type: 'cloud', title: `${name}: ${one}`, words: own[one].topWords })),
      ),
    ),
    table('Lexicon counts', ['kind', ...groups.map(({ name }) => name)], counts),
  ];
}

export function opinionSections(opinion: Opinion): Section[] {
  const rows = opinion.scores.map(({ aspect, scores }) => [
    ...[aspectName(aspect), scores.examples, percent(scores.accuracy)],
    ...scores.labels.flatMap((label) =>
      (['precision', 'recall', 'f1'] as const).map((score) => percent(scores.perLabel[label][score])),
    ),
  ]);
  const columns = [
    'aspect',
    'texts',
    'accuracy',
    ...opinion.labels.flatMap((label) => ['precision', 'recall', 'F1'].map((score) => `${label} ${score}`)),
  ];
  const scope =
    opinion.groups.length > 1
      ? [text(`These count only the texts that the filter called ${opinion.groups[1].name}.`)]
      : [];
  return [
    { title: 'Opinion', blocks: [...scope, ...sentiment(opinion)] },
    { title: 'Scores by aspect', blocks: rows.length > 0 ? [table('Scores by aspect', columns, rows)] : [] },
    { title: 'Lexicon', blocks: lexicon(opinion) },
  ];
}
