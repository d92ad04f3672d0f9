import type { Example } from '@covtinet/core';

const IGNORED = /[\p{P}\p{Z}\p{Cc}\p{Cf}]+/gu;

/** Texts that differ only in case, spacing, punctuation or Unicode form are one text to a model. */
export function repeatKey(text: string): string {
  return text.toLowerCase().replace(IGNORED, '').normalize('NFC') || text.trim();
}

/** How many of the test examples have a text that is also in `train`. */
export function countLeaks(
  train: readonly Pick<Example, 'text'>[],
  test: readonly Pick<Example, 'text'>[],
): number {
  if (test.length === 0) return 0;
  const seen = new Set(train.map(({ text }) => repeatKey(text)));
  return test.filter(({ text }) => seen.has(repeatKey(text))).length;
}
