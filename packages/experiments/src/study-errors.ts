import type { AnyExample, Prediction } from '@covtinet/core';
import type { ErrorCase } from './results.js';
import type { Session } from './session.js';
import { readAnswers, voteOn } from './steps/answers.js';
import { answerTo, labelInQuestion, surestErrors } from './surest-errors.js';
import type { Contender } from './train-models.js';

/** A run's test answers. A majority's own scores are shares of the votes, so it gets its members' mean probabilities. */
async function answersOf({ runs, rule, members }: Contender, run: number): Promise<Prediction[]> {
  const { test } = await readAnswers(runs[run].source);
  if (rule !== 'majority') return test;
  const each = await Array.fromAsync(members, (member) => readAnswers(member.runs[run].source));
  const { test: means } = voteOn(each, { rule: 'average' });
  return test.map((prediction, row) => ({ ...prediction, scores: means[row].scores }));
}

/**
 * The winner's surest errors with the first seed, in any fold, with every model's answer and the best models' reasons.
 * The first seed's runs come first, so a fold's number is also its run's.
 */
export async function studyErrors(
  { plan, steps, attempt }: Session,
  ranked: Contender[],
  tests: AnyExample[][],
): Promise<ErrorCase[]> {
  const mistakes = surestErrors(
    await Array.fromAsync(tests, async (examples, fold) => ({
      examples,
      predictions: await answersOf(ranked[0], fold),
    })),
  );
  const [seed] = plan.study.seeds;
  const cases = new Map(
    mistakes.map((mistake) => {
      const { text, expected, label, fold } = mistake;
      return [mistake, { text, expected, label, run: { seed, fold }, answers: [] } as ErrorCase];
    }),
  );
  const explaining: Promise<unknown>[] = [];
  for (const [rank, contender] of ranked.entries()) {
    const { name, rule, saved } = contender;
    for (const [fold, own] of Map.groupBy(mistakes, (mistake) => mistake.fold)) {
      const predictions = await answersOf(contender, fold);
      const answers = own.map((mistake) => answerTo(mistake, name, predictions[mistake.row]));
      own.forEach((mistake, at) => cases.get(mistake)!.answers.push(answers[at]));
      if (rank >= plan.study.explain) continue;
      const title = `Explaining ${name}${tests.length > 1 ? `, fold ${fold + 1}` : ''}`;
      const questions = own.map((mistake) => ({
        text: mistake.text,
        label: labelInQuestion(mistake, predictions[mistake.row]),
      }));
      explaining.push(
        attempt(title, async () => {
          // One word seldom turns a vote, but it does move the members' mean.
          const model = await saved(fold, rule === 'majority' ? 'average' : rule);
          const { output } = await steps.run(title, 'explain', { model, questions });
          answers.forEach((answer, at) => (answer.explanation = output[at]));
        }),
      );
    }
  }
  await Promise.all(explaining);
  return [...cases.values()];
}
