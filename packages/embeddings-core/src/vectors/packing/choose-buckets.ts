import type { RunControl } from '@covtinet/core';
import { inSteps } from '../in-steps.js';
import { NgramHasher, type NgramSettings } from '../ngrams.js';

/**
 * Marks the `count` buckets that words without a row of their own will lean on most. Such words resemble
 * the vocabulary, so each word votes for its n-grams: by Zipf's law past the `stored` first words, and
 * evenly before. A bucket with no vote was never trained.
 */
export async function chooseBuckets(
  words: readonly string[],
  ngrams: NgramSettings,
  { count, stored }: { count: number; stored: number },
  control: RunControl,
): Promise<{ chosen: Uint8Array; count: number }> {
  const hasher = new NgramHasher(ngrams);
  const votes = new Float32Array(ngrams.buckets);
  await inSteps({ stage: 'Choosing subwords', unit: 'words', total: words.length }, control, (rank) => {
    const buckets = hasher.bucketsOf(words[rank]);
    const vote = 1 / (Math.max(rank + 1, stored) * buckets.length);
    for (let at = 0; at < buckets.length; at++) votes[buckets[at]] += vote;
  });
  const cast = votes.filter((vote) => vote > 0);
  const bar = cast.length > count ? cast.sort()[cast.length - count - 1] : 0;
  const chosen = new Uint8Array(ngrams.buckets);
  let taken = 0;
  for (let bucket = 0; bucket < votes.length; bucket++) taken += chosen[bucket] = votes[bucket] > bar ? 1 : 0;
  // Ties at the bar fill what room is left.
  for (let bucket = 0; bar > 0 && taken < count && bucket < votes.length; bucket++) {
    if (votes[bucket] === bar) taken += chosen[bucket] = 1;
  }
  return { chosen, count: taken };
}
