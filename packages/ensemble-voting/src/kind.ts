import {
  defineKind,
  fitModel,
  openModel,
  settingsFor,
  sharedOptions,
  type Answers,
  type Scored,
} from '@covtinet/classifiers-core';
import { InputError, note, parseStored, stateOf, withDefaults, type StoredModel } from '@covtinet/core';
import { z } from 'zod';
import { ballotOf, voteOptions, type Ballot } from './ballot.js';
import { weightsFor } from './rules.js';

const logOf = (probability: number): number => Math.log(Math.max(probability, Number.MIN_VALUE));

/** The vote on each text, as the logits whose probabilities it is. A text is as typical as the first member finds it. */
export function scoreVote(
  { count, description: { labels, multiLabel } }: Ballot,
  answers: Answers[],
): Scored {
  const texts = [...answers[0].probabilities.keys()];
  const scores = new Float64Array(texts.length * labels.length);
  for (const text of texts) {
    const shares = count(answers.map(({ probabilities }) => probabilities[text]));
    scores.set(
      shares.map((share) => logOf(share) - (multiLabel ? logOf(1 - share) : 0)),
      text * labels.length,
    );
  }
  // Members that remark on the same text are heard once.
  const remarks: Record<string, number[]> = {};
  for (const [remark, about] of answers.flatMap((answer) => Object.entries(answer.remarks)))
    remarks[remark] = [...new Set([...(remarks[remark] ?? []), ...about])];
  const blank = answers.map((answer) => new Set(answer.blank)).reduce((a, b) => a.intersection(b));
  const familiarity = answers.find((answer) => answer.familiarity)?.familiarity;
  return { scores, remarks, blank: [...blank], typicality: familiarity, familiarity };
}

/** A vote of stored models, as one. */
export function storedVote(members: StoredModel[], settings: z.output<typeof voteOptions>): StoredModel {
  const manifests = members.map(({ manifest }) => manifest);
  const { description } = ballotOf(manifests, settings);
  return { manifest: { ...description, preprocessing: {}, seed: 0, dataHash: '' }, parts: {}, members };
}

export const ensembleKind = defineKind({
  name: 'ensemble',
  about: 'a vote of several kinds, each with its defaults',
  options: {
    members: z
      .array(z.string())
      .min(2)
      .default(['svm', 'naive-bayes', 'covtinet'])
      .describe('the models that vote'),
    ...voteOptions.shape,
    ...withDefaults({ validFraction: sharedOptions.shape.validFraction }, { validFraction: 0.1 }),
  },
  composite: true,
  softLabels: true,
  usesBackend: true,
  resumable: true,

  async fit(task, settings, context) {
    weightsFor(settings.rule, settings.members.length, settings.weights);
    const planned = settings.members.map((model) => {
      const kind = context.engine.kindOf(model);
      if (model === 'ensemble')
        throw new InputError('bad-option', 'An ensemble cannot be one of its own `members`.');
      return { kind, own: settingsFor(kind, { ...sharedOptions.parse(settings), model }) };
    });
    const members: StoredModel[] = [];
    for (const [index, { kind, own }] of planned.entries()) {
      note(context, `Training member ${index + 1}, ${own.model}.`);
      members.push(
        await fitModel(kind, task, own, {
          ...context,
          checkpoint: stateOf(`member${index}`, context.checkpoint),
        }),
      );
    }
    const { manifest } = storedVote(members, settings);
    return { manifest: { ...manifest, seed: settings.seed, dataHash: task.dataHash }, parts: {}, members };
  },

  async open({ manifest, members = [] }, engine) {
    const ballot = ballotOf(
      members.map((member) => member.manifest),
      parseStored(voteOptions, manifest.settings),
    );
    const predictors = await Array.fromAsync(members, (member) => openModel(member, engine));
    return {
      score: async (texts) =>
        scoreVote(ballot, await Array.fromAsync(predictors, (predict) => predict(texts))),
    };
  },
});

export { ballotOf, voteOptions };
