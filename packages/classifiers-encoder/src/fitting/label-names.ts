import { labelWeights, priorOf, type Task } from '@covtinet/classifiers-core';

/** With this many texts a label, one more adds nothing. */
const ENOUGH_TEXTS = 50;

/** `card_declined` and `CardDeclined` become "card declined". Digits go, so that `class1` and `class2` are one name. */
const wordsOf = (label: string): string =>
  label
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[^\p{L}\p{M}]+/gu, ' ')
    .trim()
    .toLowerCase();

/** Where texts are few and the labels' names are words, each name follows the task's rows as one more text of its label. */
export function withLabelNames(task: Task): Task {
  const { labels, train } = task;
  const names = labels.map(wordsOf);
  const areWords = new Set(names).size === names.length && names.every(({ length }) => length > 1);
  if (!areWords || train.texts.length >= ENOUGH_TEXTS * labels.length) return task;
  const prior = priorOf(task);
  const meanWeights = labelWeights(train, labels.length).map(
    (total, label) => total / (prior[label] * train.texts.length) || 1,
  );
  const extended = {
    texts: train.texts.concat(names),
    targets: train.targets.concat(labels.map((_, label) => [label])),
    weights: train.weights.concat(meanWeights),
    soft: train.soft?.concat(labels.map((_, label) => labels.map((__, other) => Number(other === label)))),
  };
  return { ...task, train: extended };
}
