import { InputError, labelKey, type MultiLabelRule } from '@covtinet/core';
import { z } from 'zod';
import { RULES, scoresOf, voteOnEach, weightsFor } from './rules.js';

export const voteOptions = z.strictObject({
  rule: z.enum(RULES).default('majority').describe("how the members' answers are combined"),
  /** They multiply votes and probabilities, and are the powers of a product. */
  weights: z.array(z.number().positive()).optional().describe('one for each member, such as 2,1,1'),
});

export type EnsembleOptions = z.input<typeof voteOptions>;

/** What a vote needs to know of a member. */
export interface Voter {
  kind: string;
  labels: readonly string[];
  multiLabel?: MultiLabelRule;
}

/** How some members vote. */
export interface Ballot {
  /** What the ensemble's manifest says of it. Its labels are the first member's. */
  description: {
    kind: string;
    labels: string[];
    multiLabel?: MultiLabelRule;
    settings: Record<string, unknown>;
    training: Record<string, unknown>;
  };
  /** From each member's probabilities for one text, in the order of its own labels, to the ensemble's. */
  count(answers: readonly ArrayLike<number>[]): number[];
}

/** For each of the first member's labels, its place among each member's. */
function alignLabels(members: readonly Voter[]): number[][] {
  const [first] = members;
  return members.map(({ labels, multiLabel }, member) => {
    const places = first.labels.map((label) => labels.map(labelKey).indexOf(labelKey(label)));
    if (places.includes(-1) || labels.length !== places.length) {
      throw new InputError(
        'bad-model',
        `The members have different labels: the first has ${first.labels.join(', ')}, and number ${member + 1} has ${labels.join(', ')}.`,
        {
          remedy: 'Train them on the same labels.',
        },
      );
    }
    if (!multiLabel !== !first.multiLabel)
      throw new InputError('bad-model', 'Some members give one label a text, and others several.');
    return places;
  });
}

export function ballotOf(members: readonly Voter[], settings: z.output<typeof voteOptions>): Ballot {
  const { rule } = settings;
  if (members.length < 2) throw new InputError('bad-option', 'An ensemble needs two members or more.');
  const weights = weightsFor(rule, members.length, settings.weights);
  const places = alignLabels(members);
  const labels = [...members[0].labels];
  const thresholds = members.map(({ multiLabel }, member) =>
    places[member].map((place) => multiLabel?.thresholds[place] ?? 0.5),
  );
  const multiLabel = members[0].multiLabel && {
    thresholds: labels.map(() => 0.5),
    atLeastOne: members.every((member) => member.multiLabel!.atLeastOne),
  };
  const own = { rule, weights: settings.weights };
  return {
    description: {
      kind: 'ensemble',
      labels,
      multiLabel,
      settings: own,
      training: { ...own, members: members.map(({ kind }) => kind) },
    },
    count(answers) {
      const rows = answers.map((answer, member) => places[member].map((place) => answer[place]));
      return multiLabel ? voteOnEach(rule, rows, weights, thresholds) : scoresOf(rule, rows, weights);
    },
  };
}
