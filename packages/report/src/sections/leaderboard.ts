import type { Metric } from '@covtinet/classifiers-core';
import { counted } from '@covtinet/core';
import type { ModelResult, StudyResults } from '@covtinet/experiments';
import { intervalChart } from '../charts.js';
import { percent, range, sentences, sum, table, text, type Section } from '../document.js';
import { metricName, pValueText, withInterval } from '../wording.js';

/** The chart shows the best few. The table has every model. */
const CHARTED = 15;

export const isMultiLabel = ({ models }: StudyResults): boolean =>
  Boolean(models[0]?.runs[0].test.multiLabel);

/** What the intervals and tests are of. */
const testedMetric = ({ formatVersion, metric }: StudyResults): Metric =>
  formatVersion === 1 ? 'accuracy' : metric;

/** "the 48 test texts", or those of the folds. */
export function testTexts({ data: { folds } }: StudyResults): string {
  const texts = sum(folds.map(({ test }) => test));
  return folds.length > 1
    ? `${counted(texts, 'text')} in ${folds.length} folds`
    : counted(texts, 'test text');
}

function scope(results: StudyResults): string {
  const { seeds, data } = results;
  const over = [data.folds.length > 1 && 'the folds', seeds.length > 1 && `${seeds.length} seeds`].filter(
    Boolean,
  );
  return `${testTexts(results)}${over.length > 0 ? `, as a mean over ${over.join(' and ')}` : ''}`;
}

export function describeWinner(results: StudyResults): string {
  const [winner, ...others] = results.models;
  if (!winner) return 'No model could be trained.';
  const named = (metric: Metric): string => metricName(metric, isMultiLabel(results));
  const metric = testedMetric(results);
  const differing = others.filter(({ pValue }) => pValue < 0.05);
  const ahead = differing.filter(({ test }) => test[metric] > winner.test[metric]).length;
  const close = others.length - differing.length;
  const some = (count: number): string =>
    others.length === 1 ? 'the other model' : `${count} of the ${others.length} other models`;
  return sentences(
    others.length > 0
      ? `${winner.name} has the best validation ${named(results.metric)}.`
      : `The one model is ${winner.name}.`,
    `Its test ${named(metric)} is ${withInterval(winner.test[metric], winner.interval)} on ${scope(results)}.`,
    close > 0 && `The test cannot tell it from ${some(close)} (p ≥ 0.05).`,
    ahead > 0 && `On the test texts it is behind ${some(ahead)} (p < 0.05).`,
    others.length > 0 && close + ahead === 0 && 'It is ahead of every other model there (p < 0.05).',
  );
}

function methodOf(results: StudyResults, name: string): string {
  const { formatVersion, seeds, models, data } = results;
  if (formatVersion === 1)
    return 'These results are of an earlier version. The interval is a bootstrap of accuracy over the test texts, the spread is the standard deviation of the runs’ accuracy, and p is from McNemar’s test with the first seed, uncorrected for the number of models. Run the study again to have them on its own metric.';
  return sentences(
    `The interval is a percentile bootstrap of ${name} over the test texts, moved so that its median is the score.`,
    models.length > 1 &&
      `p is from a two-sided paired permutation test of ${name} against the winner${models.length > 2 ? `, with Holm’s correction for the ${models.length - 1} comparisons` : ''}.`,
    seeds.length > 1
      ? 'The spread is the standard deviation over the seeds, and its variance is added to that of the texts.'
      : 'There is one seed, so nothing here shows how far another would differ.',
    seeds.length === 2 && 'Two seeds can hide a wide spread, so use three or more for a claim.',
    data.folds.length > 1 && 'Texts are resampled within their folds.',
  );
}

function spreadOf({ spread, runs, test }: ModelResult, formatVersion: number): number | undefined {
  if (formatVersion > 1 || runs.length === 1) return spread;
  return Math.sqrt(sum(runs.map((run) => (run.test.accuracy - test.accuracy) ** 2)) / (runs.length - 1));
}

type Column = [name: string, cell: (model: ModelResult, rank: number) => string | number];

export function leaderboard(results: StudyResults): Section {
  const { models, formatVersion } = results;
  if (models.length === 0) return { title: 'Leaderboard', blocks: [] };
  const multiLabel = isMultiLabel(results);
  const metric = testedMetric(results);
  const name = metricName(metric, multiLabel);
  const scoreColumn = (one: Metric): Column => [
    `test ${metricName(one, multiLabel)}`,
    ({ test }) => percent(test[one]),
  ];
  const meanOf = ({ runs }: ModelResult, field: 'seconds' | 'megabytes'): number =>
    Math.round(sum(runs.map((run) => run[field])) / runs.length);
  const shown: Metric[] = multiLabel ? ['macroF1', 'microF1', 'accuracy'] : ['macroF1', 'accuracy'];
  const columns: Column[] = [
    ['model', (model) => model.name],
    [`validation ${metricName(results.metric, multiLabel)}`, ({ valid }) => percent(valid)],
    scoreColumn(metric),
    ['95% interval', ({ interval }) => range(interval)],
    [
      `spread of ${formatVersion === 1 ? 'runs' : 'seeds'}`,
      (model) => percent(spreadOf(model, formatVersion)),
    ],
    ...shown.filter((one) => one !== metric).map(scoreColumn),
    ['p against winner', ({ pValue }, rank) => (rank === 0 ? '' : pValueText(pValue))],
    ['seconds', (model) => meanOf(model, 'seconds')],
    ['peak MB', (model) => meanOf(model, 'megabytes')],
    ['built from', ({ parts }) => parts.join('; ')],
  ];
  const used = columns.filter(([, cell]) => models.some((model, rank) => cell(model, rank) !== ''));
  return {
    title: 'Leaderboard',
    blocks: [
      table(
        {
          title: 'Leaderboard',
          about: `In the order of the validation scores. Test scores are in per cent, on ${scope(results)}. The interval and p are of ${name}. Time and memory are those of training and scoring once.`,
        },
        used.map(([head]) => head),
        models.map((model, rank) => used.map(([, cell]) => cell(model, rank))),
      ),
      intervalChart(
        {
          title: `Test ${name}, with its interval`,
          about: sentences(
            `95% intervals, on ${scope(results)}.`,
            models.length > CHARTED &&
              `These are the ${CHARTED} best of ${models.length} models on validation data.`,
          ),
        },
        models.slice(0, CHARTED).map((model) => ({ ...model, score: model.test[metric] })),
        `test ${name}`,
      ),
      text(methodOf(results, name)),
    ],
  };
}

export function ablations(results: StudyResults): Section {
  const { models, metric } = results;
  const name = metricName(metric, isMultiLabel(results));
  const blocks = [...new Set(models.flatMap((model) => model.table ?? []))].map((title) => {
    const own = models.filter((model) => model.table === title);
    return table(
      {
        title: `Variants: ${title}`,
        about: `In per cent, the best on validation data first. Test scores are on ${scope(results)}.`,
      },
      ['model', `validation ${name}`, `test ${name}`, 'test, against the first'],
      own.map((model) => [
        model.name,
        ...[model.valid, model.test[metric], model.test[metric] - own[0].test[metric]].map(percent),
      ]),
    );
  });
  return { title: 'Ablations', blocks };
}
