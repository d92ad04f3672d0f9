import { METRIC_NAMES } from '@covtinet/classifiers-core';
import type { ModelResult, StudyResults } from '@covtinet/experiments';
import { chart, lineChart } from '../charts.js';
import { percent, sideBySide, table, text, type Block, type Section } from '../document.js';

/** Charts and matrices show the best few. The tables have every model. */
const [CHARTED, CURVES, MATRICES] = [15, 6, 4];

const meanOf = ({ runs }: ModelResult, field: 'seconds' | 'megabytes'): number =>
  Math.round(runs.reduce((total, run) => total + run[field], 0) / runs.length);

function spreadOf({ runs, test }: ModelResult): string {
  return percent(
    Math.sqrt(
      runs.reduce((total, run) => total + (run.test.accuracy - test.accuracy) ** 2, 0) / (runs.length - 1),
    ),
  );
}

export function leaderboard({ models, metric }: StudyResults): Section {
  if (models.length === 0) return { title: 'Leaderboard', blocks: [] };
  const columns: [string, (model: ModelResult, rank: number) => string | number][] = [
    ['model', ({ name }) => name],
    [`validation ${METRIC_NAMES[metric]}`, ({ valid }) => percent(valid)],
    ['test accuracy', ({ test }) => percent(test.accuracy)],
    ['95% interval', ({ interval }) => interval.map(percent).join(' to ')],
    ['spread of runs', (model) => (model.runs.length > 1 ? spreadOf(model) : '')],
    ['test macro-F1', ({ test }) => percent(test.macroF1)],
    ['test micro-F1', ({ test, runs }) => (runs[0].test.multiLabel ? percent(test.microF1) : '')],
    [
      'p against winner',
      ({ pValue }, rank) => (rank === 0 ? '' : pValue < 0.001 ? '<0.001' : pValue.toFixed(3)),
    ],
    ['seconds', (model) => meanOf(model, 'seconds')],
    ['peak MB', (model) => meanOf(model, 'megabytes')],
    ['built from', ({ parts }) => parts.join('; ')],
  ];
  const used = columns.filter(([, cell]) => models.some((model, rank) => cell(model, rank) !== ''));
  const points = models
    .slice(0, CHARTED)
    .map(({ name, test, interval: [low, high] }) => ({ name, accuracy: test.accuracy, low, high }));
  const x = {
    type: 'quantitative',
    title: 'test accuracy',
    scale: { zero: false },
    axis: { format: '.0%', tickCount: 4 },
  };
  return {
    title: 'Leaderboard',
    blocks: [
      text(
        'Models are in the order of their validation scores; all scores are means, in per cent. The interval is a bootstrap over test texts, the spread is a standard deviation, and p is from McNemar’s test with the first seed, uncorrected for the number of models. Time and memory are those of training and scoring once.',
      ),
      table(
        'Leaderboard',
        used.map(([name]) => name),
        models.map((model, rank) => used.map(([, cell]) => cell(model, rank))),
      ),
      chart('Test accuracy, with its interval', points, {
        width: 260,
        height: { step: 22 },
        encoding: { y: { field: 'name', type: 'nominal', sort: null, title: null } },
        layer: [
          {
            mark: { type: 'rule', color: '#8b94a1' },
            encoding: { x: { ...x, field: 'low' }, x2: { field: 'high' } },
          },
          { mark: { type: 'circle', size: 70, opacity: 1 }, encoding: { x: { ...x, field: 'accuracy' } } },
        ],
      }),
    ],
  };
}

export function ablations({ models, metric }: StudyResults): Section {
  const blocks = [...new Set(models.flatMap((model) => model.table ?? []))].map((title) => {
    const own = models.filter((model) => model.table === title);
    const rows = own.map(({ name, valid, test }) => [
      name,
      percent(valid),
      percent(test[metric]),
      percent(test[metric] - own[0].test[metric]),
    ]);
    return table(
      `Variants: ${title}`,
      [
        'model',
        `validation ${METRIC_NAMES[metric]}`,
        `test ${METRIC_NAMES[metric]}`,
        'test, against the first',
      ],
      rows,
    );
  });
  return { title: 'Ablations', blocks };
}

export function learningCurves({ models }: StudyResults): Section {
  const shown = models.filter(({ runs }) => runs[0].history.length > 0).slice(0, CURVES);
  const curve = (
    title: string,
    y: string,
    read: (epoch: ModelResult['runs'][number]['history'][number]) => number | undefined,
  ): Block =>
    lineChart(
      title,
      shown.flatMap(({ name, runs }) =>
        runs[0].history.map((epoch) => ({ x: epoch.epoch, y: read(epoch) ?? null, line: name })),
      ),
      { x: 'epoch', y },
    );
  const blocks = [
    text('The first run of each of the best networks.'),
    sideBySide([
      curve('Training loss', 'loss', ({ loss }) => loss),
      curve('Validation score', 'F1', ({ valid }) => valid?.score),
    ]),
  ];
  return { title: 'Learning curves', blocks: shown.length > 0 ? blocks : [] };
}

export function confusions({ models }: StudyResults): Section {
  if (models.length === 0) return { title: 'Confusion', blocks: [] };
  const matrices = models.slice(0, MATRICES).map(({ name, runs }): Block => {
    const { labels, multiLabel, confusion } = runs[0].test;
    const firstSeed = runs.filter(({ seed }) => seed === runs[0].seed);
    const rows = confusion.map((row, at) => [
      labels[at],
      ...row.map((_, column) => firstSeed.reduce((total, { test }) => total + test.confusion[at][column], 0)),
    ]);
    const columns = multiLabel
      ? ['label', 'true negatives', 'false positives', 'false negatives', 'true positives']
      : ['true ↓, answer →', ...labels];
    return { ...table(`Confusion: ${name}`, columns, rows), shaded: !multiLabel };
  });
  const perLabel = models.flatMap(({ name, runs }) =>
    runs[0].test.labels.map((label) => [
      name,
      label,
      ...(['precision', 'recall', 'f1'] as const).map((score) =>
        percent(
          runs.reduce((total, { test }) => total + (test.perLabel[label]?.[score] ?? 0), 0) / runs.length,
        ),
      ),
    ]),
  );
  return {
    title: 'Confusion',
    blocks: [
      text('Test texts, with the first seed.'),
      ...(models[0].runs[0].test.labels.length > 3 ? matrices : [sideBySide(matrices)]),
      {
        type: 'folded',
        title: 'Every model’s scores on each label',
        blocks: [table('Scores by label', ['model', 'label', 'precision', 'recall', 'F1'], perLabel)],
      },
    ],
  };
}

export function errors({ errors: cases }: StudyResults): Section {
  const named = (labels: string[]): string => labels.join('; ') || 'no label';
  const blocks = cases.map(({ text: whole, expected, answers }, index): Block => {
    const said = ({ labels, confidence }: (typeof answers)[number]): string =>
      `${named(labels)} (${percent(confidence)}%)`;
    const marked = answers.flatMap((answer): Block[] =>
      answer.explanation
        ? [{ type: 'marked', title: `${answer.model}: ${said(answer)}`, pieces: answer.explanation }]
        : [],
    );
    const rows = answers.map(({ model, labels, confidence }) => [model, named(labels), percent(confidence)]);
    return {
      type: 'folded',
      open: index === 0,
      title: `${index + 1}. ${named(expected)}, taken for ${said(answers[0])}`,
      blocks: [
        ...(marked.length > 0 ? marked : [text(whole)]),
        table(`Answers to error ${index + 1}`, ['model', 'answer', 'confidence'], rows),
      ],
    };
  });
  const lead = text(
    'The test texts that the winner got most surely wrong. Without an orange word, a model is less sure of its answer; without a blue one, it is surer.',
  );
  return { title: 'Errors', blocks: blocks.length > 0 ? [lead, ...blocks] : [] };
}
