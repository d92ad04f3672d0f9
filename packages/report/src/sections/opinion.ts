import type { Opinion } from '@covtinet/opinion-analysis';
import { folded, percent, sideBySide, table, type Block, type Section } from '../document.js';
import { metricName } from '../wording.js';
import { LABEL_COLUMNS, labelRows } from './labels.js';
import { byMonth, shareCells, shareColumns } from './opinion-months.js';
import { cellsOf } from './opinion-source.js';

const aspectName = (aspect: string | null): string => aspect ?? 'all texts';

function byAspect(opinion: Opinion): Block {
  const aspects = opinion.source?.aspects ?? new Set(opinion.cells.flatMap(({ aspect }) => aspect ?? []));
  return table(
    {
      title: 'Sentiment by aspect',
      about: 'Each label’s share of the texts that have one of an aspect’s keywords.',
    },
    ['aspect', ...shareColumns(opinion)],
    [null, ...aspects].map((aspect) => [
      aspectName(aspect),
      ...shareCells(opinion, cellsOf(opinion, aspect)),
    ]),
  );
}

function scoresByAspect({ scores: all }: Opinion): Block[] {
  if (all.length === 0) return [];
  const about = 'The model’s answers against the data’s own labels, in per cent.';
  return [
    table(
      { title: 'Scores by aspect', about },
      ['aspect', 'texts', metricName('accuracy', all[0].scores.multiLabel), metricName('macroF1')],
      all.map(({ aspect, scores }) => [
        aspectName(aspect),
        scores.examples,
        percent(scores.accuracy),
        percent(scores.macroF1),
      ]),
    ),
    ...folded('Each label in each aspect', [
      table(
        { title: 'Scores by aspect and label', about },
        ['aspect', ...LABEL_COLUMNS],
        all.flatMap(({ aspect, scores }) => labelRows([scores]).map((row) => [aspectName(aspect), ...row])),
      ),
    ]),
  ];
}

function lexicon({ groups, source }: Opinion): Block[] {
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
  const clouds = groups.map(({ name, polarity: own }) =>
    sideBySide(
      classes
        .filter((one) => own[one].topWords.length > 0)
        .map((one) => ({
          type: 'cloud',
          title: `${name}: ${one}`,
          about: `The commonest words of the texts that the lexicon calls ${one}.`,
          words: own[one].topWords,
        })),
    ),
  );
  return [
    table(
      {
        title: 'Lexicon polarity',
        about: `The texts’ polarity by ${source?.lexicon ?? 'an English lexicon'}, with no model.`,
      },
      ['group', 'texts', ...classes.flatMap((one) => [one, `${one} %`])],
      polarity,
    ),
    ...clouds,
    table(
      {
        title: 'Lexicon counts',
        about: 'How often each kind of English word or sign occurs in each group of texts.',
      },
      ['kind', ...groups.map(({ name }) => name)],
      counts,
    ),
  ];
}

export function opinionSections(opinion: Opinion, lead: Block[] = []): Section[] {
  return [
    { title: 'Opinion', blocks: [...lead, byAspect(opinion), ...byMonth(opinion)] },
    { title: 'Scores by aspect', blocks: scoresByAspect(opinion) },
    { title: 'Lexicon', blocks: lexicon(opinion) },
  ];
}
