import { labelsOf, type AnyExample, type Example } from '@covtinet/core';
import { createHash } from 'node:crypto';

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

/** SHA-256, in hexadecimal, of the texts and labels in order. Ids play no part. */
export function hashExamples(examples: readonly AnyExample[]): string {
  const hash = createHash('sha256');
  for (const example of examples) {
    const [text, label] = [example.text, labelsOf(example).join('\0')];
    hash.update(`${text.length},${label.length}:${text}${label}`, 'utf16le');
  }
  return hash.digest('hex');
}
