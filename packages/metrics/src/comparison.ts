// A score is the mean over a model's folds and seeds. It varies with the test texts, which are resampled, and with the
// seeds, whose variance is added.
import { InputError, parseOptions, Random } from '@covtinet/core';
import { z } from 'zod';
import {
  addText,
  runsOf,
  scoreOf,
  SCORES,
  tallyOf,
  textsIn,
  type Run,
  type Score,
  type TestedFold,
} from './tallies.js';
import { bootstrapOptions, quantileOf } from './uncertainty.js';

const metricOption = z.enum(SCORES).default('macroF1');
const intervalOptions = z.strictObject({
  ...bootstrapOptions.shape,
  resamples: z.int().min(2).default(2000),
  metric: metricOption,
});
const comparisonOptions = intervalOptions
  .omit({ confidence: true })
  .extend({ resamples: z.int().min(1).default(9999) });

/** Differences that are equal but for rounding count as equal. */
const ROUNDING = 1e-12;

/** From here on, Student's t is all but the normal distribution. */
const MOST_FREEDOM = 100;

const sum = (values: number[]): number => values.reduce((a, b) => a + b);
const mean = (values: number[]): number => sum(values) / values.length;

function varianceOf(values: number[]): number {
  const centre = mean(values);
  return values.length < 2 ? 0 : sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

const scoresBySeed = (folds: Run[][], size: number, metric: Score): number[] =>
  folds[0].map((_, seed) =>
    mean(folds.map((runs) => scoreOf(tallyOf(runs[seed], size), textsIn(runs[seed]), metric))),
  );

/**
 * Adds to draws of the error from the texts that from each model's seeds, and gives the sum the tails of Student's t, as
 * Clark's min F′ does. The freedom is Welch's for the seeds, divided by their share of the variance. Satterthwaite
 * divides by its square, which in simulation calls equal models different up to 8% of the time with three seeds.
 */
function withSeeds(errors: number[], models: number[][], random: Random): number[] {
  const variances = models.map((scores) => varianceOf(scores) / scores.length);
  const ofSeeds = sum(variances);
  if (ofSeeds < ROUNDING ** 2) return errors;
  const welch = ((models[0].length - 1) * ofSeeds ** 2) / sum(variances.map((variance) => variance ** 2));
  const freedom = Math.floor(welch * (1 + varianceOf(errors) / ofSeeds) + ROUNDING);
  const stretch = (): number => {
    if (freedom > MOST_FREEDOM) return 1;
    let chiSquared = ROUNDING;
    for (let term = 0; term < freedom; term++) chiSquared += random.normal() ** 2;
    return Math.sqrt(freedom / chiSquared);
  };
  return errors.map((error) => (error + Math.sqrt(ofSeeds) * random.normal()) * stretch());
}

/**
 * A model's score with its percentile bootstrap interval, and with several seeds their standard deviation. A resample
 * loses texts of rare labels, which lowers its macro-F1, so the interval is moved until its median is the score.
 */
export function scoreInterval(
  folds: readonly TestedFold[],
  options?: z.input<typeof intervalOptions>,
): { score: number; interval: [low: number, high: number]; spread?: number } {
  const { metric, resamples, confidence, seed } = parseOptions(intervalOptions, options);
  const { runs, size } = runsOf(folds);
  const [own] = runs;
  const bySeed = scoresBySeed(own, size, metric);
  const score = mean(bySeed);
  const random = new Random(seed, 'bootstrap');
  const tallies = own[0].map(() => new Int32Array(size));
  const resample = (seeds: Run[]): number => {
    const texts = textsIn(seeds[0]);
    for (const tally of tallies) tally.fill(0);
    for (let draw = 0; draw < texts; draw++) {
      const text = random.below(texts);
      for (let run = 0; run < seeds.length; run++) addText(tallies[run], seeds[run], text, 1);
    }
    return mean(tallies.map((tally) => scoreOf(tally, texts, metric)));
  };
  const scores = Array.from({ length: resamples }, () => mean(own.map(resample)));
  const median = quantileOf(Float64Array.from(scores).sort(), 0.5);
  const ofTexts = scores.map((one) => one - median);
  const errors = Float64Array.from(withSeeds(ofTexts, [bySeed], random)).sort();
  const end = (share: number): number => Math.min(1, Math.max(0, score + quantileOf(errors, share)));
  return {
    score,
    interval: [end((1 - confidence) / 2), end((1 + confidence) / 2)],
    spread: bySeed.length > 1 ? Math.sqrt(varianceOf(bySeed)) : undefined,
  };
}

/** Makes a function that swaps two models' answers to a random half of a fold's texts, and gives their difference. */
function swapper(first: Run[], second: Run[], size: number, metric: Score): (random: Random) => number {
  const texts = textsIn(first[0]);
  const answerOf = ({ starts, places }: Run, text: number): string =>
    places.subarray(starts[text], starts[text + 1]).join();
  const pairs = first.map((run, seed) => ({
    one: run,
    other: second[seed],
    oneTally: tallyOf(run, size),
    otherTally: tallyOf(second[seed], size),
    // To swap like answers changes nothing.
    disputed: Int32Array.from({ length: texts }, (_, text) => text).filter(
      (text) => answerOf(run, text) !== answerOf(second[seed], text),
    ),
  }));
  const coins = new Uint32Array(Math.ceil(texts / 32));
  const swapped = new Int32Array(size);
  const rest = new Int32Array(size);
  return (random) => {
    for (let at = 0; at < coins.length; at++) coins[at] = random.uint32();
    let total = 0;
    for (const { one, other, oneTally, otherTally, disputed } of pairs) {
      swapped.set(oneTally);
      for (let at = 0; at < disputed.length; at++) {
        const text = disputed[at];
        if (((coins[text >> 5] >>> (text & 31)) & 1) === 0) continue;
        addText(swapped, one, text, -1);
        addText(swapped, other, text, 1);
      }
      for (let place = 0; place < size; place++)
        rest[place] = oneTally[place] + otherTally[place] - swapped[place];
      total += scoreOf(swapped, texts, metric) - scoreOf(rest, texts, metric);
    }
    return total / pairs.length;
  };
}

/** The first model's score less the second's, on the same texts, and its two-sided paired permutation test. */
export function compareScores(
  first: readonly TestedFold[],
  second: readonly TestedFold[],
  options?: z.input<typeof comparisonOptions>,
): { difference: number; pValue: number } {
  const { metric, resamples, seed } = parseOptions(comparisonOptions, options);
  const truthOf = (folds: readonly TestedFold[]): string =>
    JSON.stringify(folds.map(({ expected }) => expected));
  if (truthOf(first) !== truthOf(second))
    throw new InputError('bad-data', 'The two models must be tested on the same texts, in the same order.');
  const { runs, size } = runsOf(first, second);
  const bySeed = runs.map((folds) => scoresBySeed(folds, size, metric));
  const difference = mean(bySeed[0]) - mean(bySeed[1]);
  const swappers = runs[0].map((seeds, fold) => swapper(seeds, runs[1][fold], size, metric));
  const random = new Random(seed, 'permutation');
  const byChance = Array.from({ length: resamples }, () => mean(swappers.map((swap) => swap(random))));
  const asLarge = withSeeds(byChance, bySeed, random).filter(
    (one) => Math.abs(one) >= Math.abs(difference) - ROUNDING,
  );
  // What was seen is one of the permutations, which keeps p valid for any number of them.
  return { difference, pValue: (asLarge.length + 1) / (resamples + 1) };
}

/** Holm's correction: where nothing differs, the chance that any of these falls under a level is at most that level. */
export function correctPValues(pValues: readonly number[]): number[] {
  const corrected = [...pValues];
  let largest = 0;
  for (const [rank, place] of [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]).entries()) {
    largest = Math.max(largest, (pValues.length - rank) * pValues[place]);
    corrected[place] = Math.min(1, largest);
  }
  return corrected;
}
