import { InputError } from '@covtinet/core';
import { checkCounts } from './classification.js';

/** What is chosen at each distinct score, from the highest down: all the examples that score at least that. */
export function cutsOf(
  applies: readonly boolean[],
  scores: readonly number[],
): { threshold: number; right: number; chosen: number }[] {
  checkCounts(applies, scores);
  if (!scores.every(Number.isFinite))
    throw new InputError('bad-data', 'Every score must be a finite number.');
  // Typed arrays sort several times as fast as anything with a comparison function.
  const all = new Float64Array(scores).sort().reverse();
  const positives = new Float64Array(scores.filter((_, index) => applies[index])).sort().reverse();
  const cuts = [];
  for (let place = 0, right = 0; place < all.length; place++) {
    if (all[place + 1] === all[place]) continue;
    while (positives[right] >= all[place]) right++;
    cuts.push({ threshold: all[place], right, chosen: place + 1 });
  }
  return cuts;
}

/** One label's ROC curve from (0, 0), and the area under it. That is NaN if the label always applies, or never. */
export function rocCurve(
  applies: readonly boolean[],
  scores: readonly number[],
): { points: { threshold: number; falsePositiveRate: number; truePositiveRate: number }[]; area: number } {
  const cuts = cutsOf(applies, scores);
  const { right: positives, chosen: all } = cuts.at(-1)!;
  const points = [
    { threshold: Infinity, falsePositiveRate: 0 / (all - positives), truePositiveRate: 0 / positives },
  ];
  let area = 0;
  for (let index = 0; index < cuts.length; index++) {
    const { threshold, right, chosen } = cuts[index];
    const falsePositiveRate = (chosen - right) / (all - positives);
    const truePositiveRate = right / positives;
    const last = points[index];
    area += (falsePositiveRate - last.falsePositiveRate) * (truePositiveRate + last.truePositiveRate);
    points.push({ threshold, falsePositiveRate, truePositiveRate });
  }
  return { points, area: area / 2 };
}

/** One label's precision and recall at each threshold, from the highest, and its average precision. */
export function precisionRecallCurve(
  applies: readonly boolean[],
  scores: readonly number[],
): { points: { threshold: number; precision: number; recall: number }[]; averagePrecision: number } {
  const cuts = cutsOf(applies, scores);
  const positives = cuts.at(-1)!.right;
  let [averagePrecision, recalled] = [0, 0];
  const points = cuts.map(({ threshold, right, chosen }) => {
    const point = { threshold, precision: right / chosen, recall: right / positives };
    averagePrecision += point.precision * (point.recall - recalled);
    recalled = point.recall;
    return point;
  });
  return { points, averagePrecision };
}

/**
 * How well probabilities match what happens, in bins of equal width; empty ones are left out. `error` is the
 * expected calibration error: the mean gap between a bin's probability and its share.
 */
export function calibrationCurve(
  applies: readonly boolean[],
  probabilities: readonly number[],
  bins = 10,
): { points: { probability: number; share: number; examples: number }[]; error: number; brier: number } {
  checkCounts(applies, probabilities);
  if (!probabilities.every((value) => value >= 0 && value <= 1))
    throw new InputError('bad-data', 'Every probability must lie between 0 and 1.');
  const sums = Array.from({ length: bins }, () => ({ probability: 0, share: 0, examples: 0 }));
  let [brier, error] = [0, 0];
  probabilities.forEach((probability, index) => {
    const bin = sums[Math.max(0, Math.ceil(probability * bins) - 1)];
    bin.probability += probability;
    bin.share += Number(applies[index]);
    bin.examples++;
    brier += (probability - Number(applies[index])) ** 2 / applies.length;
  });
  for (const { probability, share } of sums) error += Math.abs(probability - share) / applies.length;
  const filled = sums.filter(({ examples }) => examples > 0);
  return {
    points: filled.map(({ probability, share, examples }) => ({
      probability: probability / examples,
      share: share / examples,
      examples,
    })),
    error,
    brier,
  };
}
