import type { Metric } from '@covtinet/classifiers-core';
import { labelsOf, type AnyExample } from '@covtinet/core';
import { compareScores, correctPValues, scoreInterval, type TestedFold } from '@covtinet/metrics';
import type { ModelResult } from './results.js';
import { readAnswers } from './steps/answers.js';
import { mean, type Contender } from './train-models.js';

/** The least p is 1 / permutations, and the correction multiplies it by the comparisons. So it can still reach 0.01. */
const permutationsFor = (comparisons: number): number => Math.max(10_000, 100 * comparisons) - 1;

function testedFolds({ runs }: Contender, tests: AnyExample[][]): Promise<TestedFold[]> {
  return Array.fromAsync(tests, async (examples, fold) => ({
    expected: examples.map(labelsOf),
    predicted: await Array.fromAsync(
      runs.filter((run) => run.fold === fold),
      async ({ source }) => (await readAnswers(source)).test.map(labelsOf),
    ),
  }));
}

/** The rows of the leaderboard. The first of `ranked` is the winner, and `tests` has each fold's test texts. */
export async function compareModels(
  ranked: Contender[],
  tests: AnyExample[][],
  metric: Metric,
): Promise<ModelResult[]> {
  const results: ModelResult[] = [];
  const resamples = permutationsFor(ranked.length - 1);
  let winner: TestedFold[] | undefined;
  for (const contender of ranked) {
    const { name, table, parts, valid, runs } = contender;
    const folds = await testedFolds(contender, tests);
    const { interval, spread } = scoreInterval(folds, { metric });
    const pValue = winner ? compareScores(winner, folds, { metric, resamples }).pValue : 1;
    winner ??= folds;
    const meanOf = (score: Metric): number => mean(runs.map(({ output }) => output.test[score]));
    results.push({
      name,
      table,
      parts,
      valid,
      test: { accuracy: meanOf('accuracy'), macroF1: meanOf('macroF1'), microF1: meanOf('microF1') },
      interval,
      spread,
      pValue,
      uncorrectedPValue: pValue,
      runs: runs.map(({ seed, fold, seconds, megabytes, source, output }) => ({
        seed,
        fold,
        seconds,
        megabytes,
        step: source.hash,
        ...output,
      })),
    });
  }
  const rivals = results.slice(1);
  correctPValues(rivals.map(({ pValue }) => pValue)).forEach((pValue, at) => (rivals[at].pValue = pValue));
  return results;
}
