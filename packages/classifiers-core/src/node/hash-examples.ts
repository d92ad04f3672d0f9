import { labelsOf, type AnyExample } from '@covtinet/core';
import { createHash } from 'node:crypto';

/** SHA-256, in hexadecimal, of the texts, labels and weights in order. Ids play no part. */
export function hashExamples(examples: readonly AnyExample[]): string {
  const hash = createHash('sha256');
  for (const example of examples) {
    const [text, label] = [example.text, labelsOf(example).join('\0')];
    hash.update(`${text.length},${label.length}:${text}${label}`, 'utf16le');
    const { sampleWeight, softLabels } = example;
    if (sampleWeight !== undefined || softLabels) hash.update(JSON.stringify([sampleWeight, softLabels]));
  }
  return hash.digest('hex');
}
