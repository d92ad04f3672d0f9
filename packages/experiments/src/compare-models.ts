import { labelsOf, type AnyExample, type Prediction } from '@covtinet/core';
import { bootstrapInterval, mcnemar } from '@covtinet/metrics';
import type { ErrorCase, ModelResult } from './results.js';
import type { Session } from './session.js';
import { readAnswers } from './steps/answers.js';
import { mean, type Contender } from './train-models.js';

const ERRORS = 10;

function isRight(example: AnyExample, prediction: Prediction): boolean {
  const [expected, given] = [labelsOf(example), labelsOf(prediction)];
  return expected.length === given.length && expected.every((label) => given.includes(label));
}

/** For each seed, whether each test text of every fold was right. */
async function marks({ runs }: Contender, tests: AnyExample[][]): Promise<boolean[][]> {
  const bySeed = new Map<number, boolean[]>();
  for (const { seed, fold, source } of runs) {
    const { test } = await readAnswers(source);
    bySeed.set(
      seed,
      (bySeed.get(seed) ?? []).concat(tests[fold].map((example, row) => isRight(example, test[row]))),
    );
  }
  return [...bySeed.values()];
}

/** The rows of the leaderboard. The first of `ranked` is the winner, and `tests` has each fold's test texts. */
export async function compareModels(ranked: Contender[], tests: AnyExample[][]): Promise<ModelResult[]> {
  const results: ModelResult[] = [];
  let winner: boolean[] | undefined;
  for (const contender of ranked) {
    const { name, table, parts, valid, runs } = contender;
    const seeds = await marks(contender, tests);
    const shares = seeds[0].map((_, row) => mean(seeds.map((marked) => Number(marked[row]))));
    const meanOf = (score: keyof ModelResult['test']): number =>
      mean(runs.map(({ output }) => output.test[score]));
    results.push({
      ...{ name, table, parts, valid },
      test: { accuracy: meanOf('accuracy'), macroF1: meanOf('macroF1'), microF1: meanOf('microF1') },
      interval: bootstrapInterval(shares, shares, mean),
      pValue: mcnemar((winner ??= seeds[0]), seeds[0]).pValue,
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
  return results;
}

/** The surest errors of the winner's run number `run`, with every model's answer, and the best models' reasons. */
export async function surestErrors(
  { plan, steps, attempt }: Session,
  ranked: Contender[],
  run: number,
  test: AnyExample[],
): Promise<ErrorCase[]> {
  const { test: own } = await readAnswers(ranked[0].runs[run].source);
  const [confidence, wrongness] = [
    ({ label, scores }: Prediction): number => scores[label],
    // The largest gap between a label's probability and its truth.
    (row: number): number =>
      Math.max(
        ...Object.entries(own[row].scores).map(([label, score]) =>
          Math.abs(score - Number(labelsOf(test[row]).includes(label))),
        ),
      ),
  ];
  const sureness = (row: number): number => (own[row].labels ? wrongness(row) : confidence(own[row]));
  const rows = [...test.keys()]
    .filter((row) => !isRight(test[row], own[row]))
    .sort((a, b) => sureness(b) - sureness(a))
    .slice(0, ERRORS);
  const texts = rows.map((row) => test[row].text);
  const cases = rows.map((row): ErrorCase => ({
    text: test[row].text,
    expected: [...labelsOf(test[row])],
    answers: [],
  }));
  for (const [rank, { name, runs, saved }] of rows.length > 0 ? ranked.entries() : []) {
    const { test: answers } = await readAnswers(runs[run].source);
    const explain = async (): Promise<ErrorCase['answers'][number]['explanation'][]> =>
      (await steps.run(`Explaining ${name}`, 'explain', { model: await saved(run), texts })).output;
    const explanations = rank < plan.study.explain ? await attempt(`Explaining ${name}`, explain) : undefined;
    rows.forEach((row, index) =>
      cases[index].answers.push({
        model: name,
        labels: [...labelsOf(answers[row])],
        confidence: confidence(answers[row]),
        explanation: explanations?.[index],
      }),
    );
  }
  return cases;
}
