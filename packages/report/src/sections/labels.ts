import type { ClassificationScores, LabelScores } from '@covtinet/metrics';
import { barChart } from '../charts.js';
import { percent, sentences, sum, type Block } from '../document.js';

const MOST_BARS = 30;
const SHOWN_BARS = 20;

export const LABEL_COLUMNS = ['label', 'precision', 'recall', 'F1', 'texts'];

const meanOf = (seeds: ClassificationScores[], label: string, score: keyof LabelScores): number =>
  sum(seeds.map(({ perLabel }) => perLabel[label][score])) / seeds.length;

/** Rows of `LABEL_COLUMNS`, as means over the scores of some seeds. */
export const labelRows = (seeds: ClassificationScores[]): (string | number)[][] =>
  seeds[0].labels.map((label) => [
    label,
    ...(['precision', 'recall', 'f1'] as const).map((score) => percent(meanOf(seeds, label, score))),
    seeds[0].perLabel[label].support,
  ]);

/** The F1 of the labels that were tested, the worst first. */
export function labelChart(name: string, seeds: ClassificationScores[], scope: string): Block {
  const bars = seeds[0].labels
    .filter((label) => seeds[0].perLabel[label].support > 0)
    .map((label) => ({ name: label, share: meanOf(seeds, label, 'f1') }))
    .sort((a, b) => a.share - b.share);
  const isWhole = bars.length <= MOST_BARS;
  const about = sentences(
    `On ${scope}.`,
    !isWhole && `These are the ${SHOWN_BARS} lowest of ${bars.length} labels.`,
  );
  return barChart({ title: `F1 by label: ${name}`, about }, isWhole ? bars : bars.slice(0, SHOWN_BARS), 'F1');
}
