import type { ModelResult, StudyResults } from '@covtinet/experiments';
import { poolScores, type ClassificationScores } from '@covtinet/metrics';
import { describeOutcome } from './describe-outcome.js';
import { describeUse } from './describe-use.js';
import {
  folded,
  sentences,
  sideBySide,
  table,
  text,
  type Block,
  type Report,
  type Section,
} from './document.js';
import { confusionOf } from './sections/confusion.js';
import { corpus, intrinsic } from './sections/data.js';
import { errors } from './sections/errors.js';
import { LABEL_COLUMNS, labelChart, labelRows } from './sections/labels.js';
import { ablations, isMultiLabel, leaderboard, testTexts, describeWinner } from './sections/leaderboard.js';
import { learningCurves } from './sections/learning-curves.js';
import { describeOpinion } from './sections/opinion-source.js';
import { opinionSections } from './sections/opinion.js';

/** So many of the best models have their confusions shown. */
const MATRICES = 4;

/** Each seed's scores, with its folds' texts taken together. */
const bySeed = ({ runs }: ModelResult): ClassificationScores[] =>
  Array.from(Map.groupBy(runs, ({ seed }) => seed).values(), (own) =>
    poolScores(own.map(({ test }) => test)),
  );

function labelSections(results: StudyResults): Section[] {
  const { seeds } = results;
  const models = results.models.map((model) => ({ name: model.name, seeds: bySeed(model) }));
  if (models.length === 0) return [];
  const texts = `${testTexts(results)}${results.data.folds.length > 1 ? ', taken together' : ''}`;
  const averaged = seeds.length > 1 ? `${texts}, as a mean over ${seeds.length} seeds` : texts;
  const first = seeds.length > 1 ? `${texts}, with the first seed` : texts;
  const about = `In per cent, on ${averaged}.`;
  const [winner] = models;
  const [own, ...others] = models
    .slice(0, MATRICES)
    .map((model) => confusionOf(model.name, model.seeds[0], first));
  const everyModel = table(
    { title: 'Scores by label', about },
    ['model', ...LABEL_COLUMNS],
    models.flatMap((model) => labelRows(model.seeds).map((row) => [model.name, ...row])),
  );
  const labels: Block[] = [
    sideBySide([
      table({ title: `Scores by label: ${winner.name}`, about }, LABEL_COLUMNS, labelRows(winner.seeds)),
      labelChart(winner.name, winner.seeds, averaged),
    ]),
    ...folded('Every model’s scores on each label', [everyModel]),
  ];
  return [
    { title: 'Labels', blocks: labels },
    {
      title: 'Confusion',
      blocks: [...own, ...folded('The confusions of the next best models', others.flat())],
    },
  ];
}

function studyErrors(results: StudyResults): Section {
  const { formatVersion, seeds, data, models } = results;
  const hasFolds = data.folds.length > 1;
  const run =
    formatVersion === 1
      ? `, in its best run on validation data${hasFolds ? ', and so in one fold' : ''}`
      : `${hasFolds ? ', in any fold' : ''}${seeds.length > 1 ? ', with the first seed' : ''}`;
  const hasVotes = models.some(({ parts }) => parts.some((part) => models.some(({ name }) => name === part)));
  return errors(results.errors, {
    about: sentences(
      `The winner’s surest errors on the test texts${run}.`,
      hasVotes &&
        `A majority vote’s probability is ${formatVersion === 1 ? 'its share of the votes' : 'the mean of its members’'}.`,
    ),
    hasFolds,
    // Format 1 kept that of the likeliest label, which need not be the one at fault.
    confidence: formatVersion === 1 && isMultiLabel(results) ? undefined : 'probability',
  });
}

/** `model` is the folder of the saved model, if there is one. */
export function studyReport(results: StudyResults, model?: string): Report {
  const { name, about, models, failures, opinion } = results;
  const histories = models.map((one) => ({ name: one.name, history: one.runs[0].history }));
  return {
    title: name,
    result: describeWinner(results),
    lead: [
      ...[about, ...describeOutcome(results)].filter(Boolean).map(text),
      ...(model === undefined ? [] : describeUse(model, isMultiLabel(results))),
    ],
    sections: [
      {
        title: 'Failed steps',
        blocks: failures.map((one) => text(`${one.name}: ${one.message.split('\n')[0]}`)),
      },
      leaderboard(results),
      ablations(results),
      learningCurves(histories, 'the first run of the best networks'),
      ...labelSections(results),
      studyErrors(results),
      intrinsic(results),
      corpus(results),
      ...(opinion
        ? opinionSections(opinion, describeOpinion(opinion, { model, filter: model }).map(text))
        : []),
    ],
  };
}
