import { trainModel as trainKind } from '@covtinet/classifiers-core/node';
import { catalog } from '@covtinet/classify/catalog';
import { evaluate } from '@covtinet/classify/evaluate';
import type { Classifier } from '@covtinet/core';
import { readManifest, readModel, writeModel } from '@covtinet/core/node';
import type { EnsembleOptions } from '@covtinet/ensemble-voting';
import { storedVote, voteOptions } from '@covtinet/ensemble-voting/kind';
import type { ClassificationScores } from '@covtinet/metrics';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { record, type Answers, type Scored, type Vote } from './answers.js';
import { readFold, type Fold } from './fold.js';
import { modelIn, pathsOf, type Source, type Workplace } from './step.js';
import { withModel } from './with-model.js';

/** How to train one model, on any rows. */
export interface Recipe {
  options: { model: string; [option: string]: unknown };
  vectors: Source[];
  corpus?: Source[];
  /** Changes with the pretrained weights, and so makes the step another one. */
  pretrained?: string;
}

function trainOn(
  { train, valid }: Fold,
  { options, vectors, corpus }: Recipe,
  { checkpoint, engine, control }: Workplace,
): Promise<Classifier> {
  return trainKind(catalog, train, {
    ...options,
    ...(vectors.length > 0 && { vectors: pathsOf(vectors) }),
    ...(corpus && { corpus: pathsOf(corpus) }),
    ...(valid.length > 0 ? { valid } : { validFraction: 0 }),
    ...{ multiLabel: 'labels' in train[0], checkpoint, resume: existsSync(checkpoint) },
    ...engine,
    ...control,
  });
}

export async function trainModel(
  inputs: Recipe & { data: Source; fold: number },
  workplace: Workplace,
): Promise<Scored> {
  const { folder, control } = workplace;
  const fold = await readFold(inputs.data, inputs.fold);
  await using model = await trainOn(fold, inputs, workplace);
  const { kind, labels, multiLabel, training } = model;
  const ask = (part: keyof Fold): Promise<Answers['test']> =>
    model.predict(
      fold[part].map(({ text }) => text),
      control,
    );
  await model.save(modelIn({ path: folder }));
  const answers = { kind, labels, multiLabel, valid: await ask('valid'), test: await ask('test') };
  return {
    ...(await record(answers, fold, folder)),
    history: (training?.history as Scored['history'] | undefined) ?? [],
  };
}

/** A vote holds a copy of each member, so it is saved only when it is needed. */
export async function saveVote({ members, rule }: Vote, { folder }: Workplace): Promise<void> {
  const stored = await Array.fromAsync(members, (member) => readModel(modelIn(member)));
  await writeModel(modelIn({ path: folder }), storedVote(stored, voteOptions.parse({ rule })));
}

/**
 * Trains the winner, or each member of its vote, on the final rows, and scores it if there are test texts. `like` is
 * the run that a network takes its calibration and decision from, since no text is left to fit them on.
 */
export async function refit(
  { data, members, rule }: { data: Source; members: (Recipe & { like: Source })[] } & EnsembleOptions,
  workplace: Workplace,
): Promise<{ test?: ClassificationScores }> {
  const { folder, checkpoint } = workplace;
  const fold = await readFold(data, 'final');
  const scratch = join(folder, 'member');
  const stored = [];
  for (const [index, member] of members.entries()) {
    await using trained = await trainOn(fold, member, {
      ...workplace,
      checkpoint: `${checkpoint}-${index}`,
    });
    await trained.save(scratch);
    const model = await readModel(scratch);
    await rm(scratch, { recursive: true });
    if (!model.members && model.manifest.training?.calibratedOn === undefined) {
      const { calibration, multiLabel, familiarity } = await readManifest(modelIn(member.like));
      Object.assign(model.manifest, { calibration, multiLabel, familiarity });
    }
    stored.push(model);
  }
  const whole = rule ? storedVote(stored, voteOptions.parse({ rule })) : stored[0];
  await writeModel(modelIn({ path: folder }), whole);
  if (fold.test.length === 0) return {};
  return {
    test: await withModel({ path: folder }, workplace, (model) =>
      evaluate(model, fold.test, workplace.control),
    ),
  };
}
