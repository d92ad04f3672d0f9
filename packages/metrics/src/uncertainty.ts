import { parseOptions, Random, seedOption } from '@covtinet/core';
import { z } from 'zod';
import { checkCounts } from './classification.js';

export const bootstrapOptions = z.object({
  resamples: z.int().min(2).default(1000),
  confidence: z.number().gt(0).lt(1).default(0.95),
  seed: seedOption,
});

export function quantileOf(sorted: Float64Array, share: number): number {
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (place % 1) * (sorted[Math.ceil(place)] - below);
}

/** The percentile interval of `score` over resamples of the examples. */
export function bootstrapInterval<Label>(
  expected: readonly Label[],
  predicted: readonly Label[],
  score: (expected: Label[], predicted: Label[]) => number,
  options?: z.input<typeof bootstrapOptions>,
): [low: number, high: number] {
  const { resamples, confidence, seed } = parseOptions(bootstrapOptions, options);
  checkCounts(expected, predicted);
  const random = new Random(seed, 'bootstrap');
  const scores = Float64Array.from({ length: resamples }, () => {
    const [truths, guesses] = [expected.slice(), predicted.slice()];
    for (let at = 0; at < truths.length; at++) {
      const drawn = random.below(truths.length);
      truths[at] = expected[drawn];
      guesses[at] = predicted[drawn];
    }
    return score(truths, guesses);
  }).sort();
  return [quantileOf(scores, (1 - confidence) / 2), quantileOf(scores, (1 + confidence) / 2)];
}

/** McNemar's exact two-sided test of two models, given which of the same examples each got right. */
export function mcnemar(
  first: readonly boolean[],
  second: readonly boolean[],
): { onlyFirst: number; onlySecond: number; pValue: number } {
  checkCounts(first, second);
  const onlyFirst = first.filter((right, index) => right && !second[index]).length;
  const onlySecond = second.filter((right, index) => right && !first[index]).length;
  const trials = onlyFirst + onlySecond;
  // The binomial's terms are found in logarithms, since 2 to the power −trials can be too small for a float.
  let [tail, logTerm] = [0, -trials * Math.LN2];
  for (let k = 0; k <= Math.min(onlyFirst, onlySecond); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((trials - k) / (k + 1));
  }
  return { onlyFirst, onlySecond, pValue: Math.min(1, 2 * tail) };
}
