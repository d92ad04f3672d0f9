import { evaluate } from '@covtinet/classify/evaluate';
import { predictionOf, type Classifier, type Prediction } from '@covtinet/core';
import type { EnsembleOptions } from '@covtinet/ensemble-voting';
import { ballotOf, voteOptions } from '@covtinet/ensemble-voting/kind';
import type { ClassificationScores } from '@covtinet/metrics';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readFold, type Fold } from './fold.js';
import { readJson, type Source, type Workplace } from './step.js';

type Part = 'valid' | 'test';

export interface Scored extends Record<Part, ClassificationScores> {
  history: { epoch: number; loss: number; valid?: { score: number; loss: number } }[];
}

/** What a model answered, kept so that votes and comparisons need not ask it again. */
export type Answers = Pick<Classifier, 'kind' | 'labels' | 'multiLabel'> & Record<Part, Prediction[]>;

export type Vote = { members: Source[] } & EnsembleOptions;

export const readAnswers = (step: Source): Promise<Answers> => readJson(step, 'answers.json');

function scoreAnswers(answers: Answers, fold: Fold, part: Part): Promise<ClassificationScores> {
  const { labels, multiLabel } = answers;
  return evaluate({ labels, multiLabel, predict: async () => answers[part] }, fold[part]);
}

/** Keeps a model's answers in a step's folder, and scores them. */
export async function record(answers: Answers, fold: Fold, folder: string): Promise<Omit<Scored, 'history'>> {
  await writeFile(join(folder, 'answers.json'), JSON.stringify(answers));
  return {
    valid: await scoreAnswers(answers, fold, 'valid'),
    test: await scoreAnswers(answers, fold, 'test'),
  };
}

/** What a vote of these members would answer. */
export function voteOn(members: Answers[], { rule }: EnsembleOptions): Answers {
  const { description, count } = ballotOf(members, voteOptions.parse({ rule }));
  const { kind, labels, multiLabel } = description;
  const votesOn = (part: Part): Prediction[] =>
    members[0][part].map((_, text) =>
      predictionOf(
        count(members.map((member) => member.labels.map((label) => member[part][text].scores[label]))),
        description,
      ),
    );
  return { kind, labels, multiLabel, valid: votesOn('valid'), test: votesOn('test') };
}

export async function voteModels(
  { data, fold, members, rule }: { data: Source; fold: number } & Vote,
  { folder }: Workplace,
): Promise<Scored> {
  const answers = voteOn(await Promise.all(members.map(readAnswers)), { rule });
  return { ...(await record(answers, await readFold(data, fold), folder)), history: [] };
}
