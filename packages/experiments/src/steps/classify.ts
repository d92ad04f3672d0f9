import { combineModels, evaluate, load, train, type TrainOptions } from '@covtinet/classify';
import type { Classifier, Prediction } from '@covtinet/core';
import { ensemble, type EnsembleOptions } from '@covtinet/ensemble-voting';
import type { ClassificationScores } from '@covtinet/metrics';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readFold, type Fold } from './split-data.js';
import { pathsOf, readJson, type Source, type Workplace } from './step.js';

const PARTS = ['valid', 'test'] as const;

export interface Scored extends Record<(typeof PARTS)[number], ClassificationScores> {
  history: { epoch: number; loss: number; valid?: { score: number; loss: number } }[];
}

/** What a model answered, kept so that votes and comparisons need not ask it again. */
export type Answers = Pick<Classifier, 'kind' | 'labels' | 'multiLabel'> &
  Record<(typeof PARTS)[number], Prediction[]>;

export const modelIn = ({ path }: Pick<Source, 'path'>): string => join(path, 'model');
export const readAnswers = (step: Source): Promise<Answers> => readJson(step, 'answers.json');

/** A classifier that repeats recorded answers. */
const replay = (answers: Answers, part: (typeof PARTS)[number]): Classifier =>
  ({ ...answers, predict: async () => answers[part] }) as unknown as Classifier;

async function record(
  modelFor: (part: (typeof PARTS)[number]) => Classifier,
  fold: Fold,
  { folder, control }: Workplace,
): Promise<Scored> {
  const { kind, labels, multiLabel, training } = modelFor('valid');
  const ask = (part: (typeof PARTS)[number]): Promise<Prediction[]> =>
    modelFor(part).predict(
      fold[part].map(({ text }) => text),
      control,
    );
  const answers = { kind, labels, multiLabel, valid: await ask('valid'), test: await ask('test') };
  await writeFile(join(folder, 'answers.json'), JSON.stringify(answers));
  const [valid, test] = await Promise.all(PARTS.map((part) => evaluate(replay(answers, part), fold[part])));
  return { valid, test, history: (training?.history as Scored['history'] | undefined) ?? [] };
}

export async function trainModel(
  inputs: {
    data: Source;
    fold: number;
    options: object;
    vectors: Source[];
    corpus?: Source[];
    pretrained?: string;
  },
  workplace: Workplace,
): Promise<Scored> {
  const { folder, checkpoint, engine, control } = workplace;
  const fold = await readFold(inputs.data, inputs.fold);
  const model = await train(fold.train, {
    ...inputs.options,
    ...(inputs.vectors.length > 0 && { vectors: pathsOf(inputs.vectors) }),
    ...(inputs.corpus && { corpus: pathsOf(inputs.corpus) }),
    ...{
      valid: fold.valid,
      multiLabel: 'labels' in fold.train[0],
      checkpoint,
      resume: existsSync(checkpoint),
      ...engine,
      ...control,
    },
  } as TrainOptions);
  await model.save(modelIn({ path: folder }));
  return record(() => model, fold, workplace).finally(() => model.dispose());
}

type Vote = { members: Source[] } & EnsembleOptions;

export async function voteModels(
  { data, fold, members, rule }: { data: Source; fold: number } & Vote,
  workplace: Workplace,
): Promise<Scored> {
  const answers = await Promise.all(members.map(readAnswers));
  return record(
    (part) =>
      ensemble(
        answers.map((member) => replay(member, part)),
        { rule },
      ),
    await readFold(data, fold),
    workplace,
  );
}

/** A vote holds a copy of each member, so it is saved only when it is needed. */
export async function saveVote({ members, rule }: Vote, { folder }: Workplace): Promise<void> {
  await combineModels(members.map(modelIn), modelIn({ path: folder }), { rule });
}

export async function withModel<Result>(
  step: Source,
  { engine }: Workplace,
  use: (model: Classifier) => Promise<Result>,
): Promise<Result> {
  const model = await load(modelIn(step), engine);
  return use(model).finally(() => model.dispose());
}
