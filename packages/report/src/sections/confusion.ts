import type { ClassificationScores } from '@covtinet/metrics';
import { matrixChart } from '../charts.js';
import { percent, sentences, sum, table, type Block } from '../document.js';

/** With more labels than the first, the figure shows as many as the second: those that are confused most. */
const MOST_LABELS = 30;
const SHOWN_LABELS = 20;
/** A smaller matrix shows its commonest confusions at a glance. */
const FEW_LABELS = 6;
const PAIRS = 15;

/** A model's confusions as a figure and as tables. `scope` says which texts they are of. */
export function confusionOf(
  name: string,
  { labels, multiLabel, confusion }: ClassificationScores,
  scope: string,
): Block[] {
  const title = `Confusion: ${name}`;
  const rows = confusion.map((row, at) => [labels[at], ...row]);
  if (multiLabel) {
    const columns = ['label', 'true negatives', 'false positives', 'false negatives', 'true positives'];
    return [table({ title, about: `Counts for each label, of ${scope}.` }, columns, rows)];
  }
  const pairs = confusion
    .flatMap((row, truth) =>
      row.flatMap((count, answer) => (count > 0 && truth !== answer ? { truth, answer, count } : [])),
    )
    .sort((a, b) => b.count - a.count);
  const isWhole = labels.length <= MOST_LABELS;
  const byConfusion = new Set([...pairs.flatMap(({ truth, answer }) => [truth, answer]), ...labels.keys()]);
  const shown = isWhole ? [...labels.keys()] : [...byConfusion].slice(0, SHOWN_LABELS);
  const counts = shown.map((truth) => {
    const row = shown.map((answer) => confusion[truth][answer]);
    return isWhole ? row : [...row, sum(confusion[truth]) - sum(row)];
  });
  const about = sentences(
    `Counts of ${scope}. Right answers are blue and wrong ones orange, shaded by their share of the row.`,
    !isWhole && `These are the ${SHOWN_LABELS} of ${labels.length} labels that are most often confused.`,
  );
  const commonest = table(
    { title: `Commonest confusions: ${name}`, about: `Of ${scope}.` },
    ['true label', 'answer', 'texts', '% of the label'],
    pairs
      .slice(0, PAIRS)
      .map(({ truth, answer, count }) => [
        labels[truth],
        labels[answer],
        count,
        percent(count / sum(confusion[truth])),
      ]),
  );
  return [
    matrixChart(
      { title, about },
      [...shown.map((label) => labels[label]), ...(isWhole ? [] : ['(any other)'])],
      counts,
    ),
    ...(labels.length > FEW_LABELS && pairs.length > 0 ? [commonest] : []),
    {
      ...table(
        { title, about: `Counts of ${scope}, with a column for each answer.` },
        ['true label', ...labels],
        rows,
      ),
      fileOnly: true,
    },
  ];
}
