import { labelWeights, priorOf, type Task } from '@covtinet/classifiers-core';
import { tally } from '@covtinet/core';

/** With this many texts a label, one more adds nothing. */
const ENOUGH_TEXTS = 50;

/** `card_declined` and `CardDeclined` become "card declined". Digits go, so that `class1` and `class2` are one name. */
const wordsOf = (label: string): string =>
  label
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[^\p{L}\p{M}]+/gu, ' ')
    .trim()
    .toLowerCase();

/** Where texts are few and most labels' names are words, each such name follows the task's rows as one more text of its label. */
export function withLabelNames(task: Task): Task {
  const { labels, train } = task;
  const names = labels.map(wordsOf);
  const uses = tally(names);
  const named = [...labels.keys()].filter((label) => names[label].length > 1 && uses.get(names[label]) === 1);
  if (2 * named.length <= labels.length || train.texts.length >= ENOUGH_TEXTS * labels.length) return task;
  const prior = priorOf(task);
  const totals = labelWeights(train, labels.length);
  const extended = {
    texts: train.texts.concat(named.map((label) => names[label])),
    targets: train.targets.concat(named.map((label) => [label])),
    weights: train.weights.concat(
      named.map((label) => totals[label] / (prior[label] * train.texts.length) || 1),
    ),
    soft: train.soft?.concat(named.map((label) => labels.map((_, other) => Number(other === label)))),
  };
  return { ...task, train: extended };
}
