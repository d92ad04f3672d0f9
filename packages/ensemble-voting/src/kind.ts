import { defineKind, fitModel, settingsFor, sharedOptions } from '@covtinet/classifiers-core';
import { InputError, note, stateOf, withDefaults, type StoredModel } from '@covtinet/core';
import { z } from 'zod';
import { ballotOf, voteOptions } from './ballot.js';
import { weightsFor } from './rules.js';
import { openVote, scoreVote } from './scoring.js';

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

  open: openVote,
});

export { ballotOf, scoreVote, voteOptions };
