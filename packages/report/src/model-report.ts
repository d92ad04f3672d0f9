import type { Metric } from '@covtinet/classifiers-core';
import type { Testing } from '@covtinet/classify';
import { counted, listed, type Classifier } from '@covtinet/core';
import type { Assessment } from '@covtinet/experiments';
import { describeUse } from './describe-use.js';
import { percent, range, sentences, sideBySide, table, text, type Block, type Report } from './document.js';
import { confusionOf } from './sections/confusion.js';
import { errors } from './sections/errors.js';
import { LABEL_COLUMNS, labelChart, labelRows } from './sections/labels.js';
import { learningCurves, type History } from './sections/learning-curves.js';
import { metricName, withInterval } from './wording.js';

export interface ModelFacts {
  /** What `load` opens the model from. */
  source: string;
  /** The files that the tested texts came from. */
  data: readonly string[];
  /** More for the reader to know, in sentences. */
  notes?: readonly string[];
}

const TESTED: Partial<Record<Testing['by'], string>> = {
  folds: 'The scores are means over the folds, each tested by a model that was trained alike on the others.',
  trial:
    'The scores are those of a first model, which was trained alike on the other four fifths of the data.',
};

export function modelReport(
  { kind, labels, multiLabel: rule, training = {} }: Classifier,
  by: Testing['by'],
  { scores, folds, pooled, errors: cases }: Assessment,
  { source, data, notes = [] }: ModelFacts,
): Report {
  const multiLabel = Boolean(rule);
  const metrics: Metric[] = multiLabel ? ['microF1', 'macroF1', 'accuracy'] : ['macroF1', 'accuracy'];
  const names = metrics.map((metric) => metricName(metric, multiLabel));
  const [first, second] = metrics.map((metric) =>
    withInterval(scores[metric].score, scores[metric].interval),
  );
  const texts =
    by === 'folds'
      ? `${counted(pooled.examples, 'text')} in ${folds.length} folds`
      : counted(pooled.examples, 'test text');
  const together = by === 'folds' ? `${texts}, taken together` : texts;
  const untested = labels.filter((label) => pooled.perLabel[label].support === 0);
  const { trainedOn, history = [] } = training as { trainedOn?: number; history?: History };

  const overall: Block[] = [
    table(
      {
        title: 'Scores',
        about: `In per cent, on ${texts}. The interval is a percentile bootstrap over the texts, moved so that its median is the score.`,
      },
      ['metric', 'score', '95% interval'],
      metrics.map((metric, at) => [names[at], percent(scores[metric].score), range(scores[metric].interval)]),
    ),
  ];
  if (by === 'folds') {
    const rows = folds.map((fold, at) => [
      at + 1,
      fold.examples,
      ...metrics.map((metric) => percent(fold[metric])),
    ]);
    overall.push(
      table({ title: 'Scores by fold', about: 'In per cent.' }, ['fold', 'texts', ...names], rows),
    );
  }
  const byLabel = table(
    { title: 'Scores by label', about: `In per cent, on ${together}.` },
    LABEL_COLUMNS,
    labelRows([pooled]),
  );
  return {
    title: `Report on ${source}`,
    result: `On ${texts}, its ${names[0]} is ${first} and its ${names[1]} is ${second}.`,
    lead: [
      text(
        sentences(
          `This ${kind} model gives ${multiLabel ? 'any' : 'one'} of ${counted(labels.length, 'label')}${trainedOn ? `, and learnt from ${counted(trainedOn, 'text')}` : ''}.`,
          `The test texts are from ${data.join(', ')}.`,
          TESTED[by],
          untested.length > 0 &&
            `No test text has the label ${listed(untested)}, so its F1 of 0 means "not measured".`,
          ...notes,
        ),
      ),
      ...describeUse(source, multiLabel),
    ],
    sections: [
      { title: 'Scores', blocks: [sideBySide(overall)] },
      { title: 'Labels', blocks: [sideBySide([byLabel, labelChart(kind, [pooled], together)])] },
      { title: 'Confusion', blocks: confusionOf(kind, pooled, together) },
      errors(cases, {
        about: `The surest errors on the test texts${by === 'folds' ? ', in any fold' : ''}.`,
        hasFolds: by === 'folds',
        confidence: training.rule === 'majority' ? 'share of the votes' : 'probability',
      }),
      learningCurves([{ name: kind, history }], 'the saved model’s training'),
    ],
  };
}
