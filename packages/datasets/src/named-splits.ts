// Files and folders that hold a data set's training, validation and test parts side by side.
import { InputError, listed } from '@covtinet/core';

const SPLIT_WORDS = {
  train: /^train(ing)?$/,
  valid: /^(val|valid|validation|dev|eval)$/,
  test: /^test(ing)?$/,
};

/** The split that a name such as `dev` or `reviews_train` speaks of, if any. */
export function splitOf(name: string): string | undefined {
  const words = name.toLowerCase().split(/[^a-z]+/);
  return Object.entries(SPLIT_WORDS).find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** One such name may be a label, as `train` beside `bus` is. */
export const namesSplits = (names: readonly string[]): boolean =>
  new Set(names.map(splitOf).filter(Boolean)).size > 1;

/** The name that `wanted` picks. `valid` also picks `dev` or `validation`. Splits are never mixed unasked. */
export function chooseSplit(names: readonly string[], wanted: string | undefined, file: string): string {
  if (wanted !== undefined) {
    if (names.includes(wanted)) return wanted;
    const isUsual = /^[a-z]+$/i.test(wanted) && splitOf(wanted) !== undefined;
    const alike = names.filter((name) => isUsual && splitOf(name) === splitOf(wanted));
    if (alike.length === 1) return alike[0];
  }
  const problem =
    wanted === undefined
      ? 'This holds several splits:'
      : `There is no one split "${wanted}". The splits are:`;
  throw new InputError('bad-option', `${problem} ${listed(names)}.`, {
    file,
    remedy: 'Choose one with `split`.',
  });
}
