import { indexOfLargest, InputError } from '@covtinet/core';

/** From each member's probability of one label, and the members' weights, to that label's support. */
type Combine = (probabilities: number[], weights: number[]) => number;

const sum = (values: number[]): number => values.reduce((a, b) => a + b);
const weighted: Combine = (values, weights) => sum(values.map((value, member) => value * weights[member]));

export const RULES = ['majority', 'average', 'product', 'min', 'max'] as const;
export type Rule = (typeof RULES)[number];

/** The rules of MVEDL's section 3.6. The product is taken in logarithms, since many small factors would make zero. */
const SUPPORTS: Record<Rule, (members: number[][], weights: number[]) => number[]> = {
  majority: (members, weights) => byLabel(members.map(asVote), weights, weighted),
  average: (members, weights) => byLabel(members, weights, weighted),
  product(members, weights) {
    const logarithms = byLabel(
      members.map((row) => row.map((value) => Math.log(Math.max(value, Number.MIN_VALUE)))),
      weights,
      weighted,
    );
    return logarithms.map((value) => Math.exp(value - logarithms[indexOfLargest(logarithms)]));
  },
  min: (members, weights) =>
    byLabel(members, weights, (values) => Math.max(Math.min(...values), Number.MIN_VALUE)),
  max: (members, weights) => byLabel(members, weights, (values) => Math.max(...values)),
};

function byLabel(members: number[][], weights: number[], combine: Combine): number[] {
  return members[0].map((_, label) =>
    combine(
      members.map((row) => row[label]),
      weights,
    ),
  );
}

function asVote(probabilities: number[]): number[] {
  const choice = indexOfLargest(probabilities);
  return probabilities.map((_, label) => Number(label === choice));
}

/** Large enough to settle a tie, rounding included, and too small to change anything else. */
const TIE_BREAK = 1e-9;

/** The weight of each of `count` members: those that are given, once they are checked, or else 1. */
export function weightsFor(rule: Rule, count: number, given?: readonly number[]): number[] {
  if (!RULES.includes(rule))
    throw new InputError('bad-option', `There is no rule "${rule}". The rules are: ${RULES.join(', ')}.`);
  if (!given) return new Array<number>(count).fill(1);
  if (given.length !== count)
    throw new InputError('bad-option', `There are ${count} members but ${given.length} weights.`);
  if (!given.every((weight) => weight > 0 && Number.isFinite(weight)))
    throw new InputError('bad-option', 'Every weight must be a positive number.');
  if ((rule === 'min' || rule === 'max') && new Set(given).size > 1)
    throw new InputError('bad-option', `The ${rule} rule takes no weights.`);
  return [...given];
}

/** Combines the members' probabilities into scores that add up to 1. A tie goes to the higher mean probability. */
export function vote(rule: Rule, members: number[][], weights?: readonly number[]): number[] {
  const isSound = (row: number[]): boolean =>
    row.length === members[0].length &&
    row.every((value) => value >= 0 && Number.isFinite(value)) &&
    row.some(Boolean);
  if (members.length === 0 || !members.every(isSound))
    throw new InputError('bad-data', 'Each member must give a probability for each of the same labels.');
  return scoresOf(rule, members, weightsFor(rule, members.length, weights));
}

/** `vote`, for input that is known to be sound. */
export function scoresOf(rule: Rule, members: number[][], weights: number[]): number[] {
  const supports = SUPPORTS[rule](members, weights);
  const means = SUPPORTS.average(members, weights);
  const total = sum(supports);
  const meanTotal = sum(means);
  return supports.map(
    (support, label) => ((1 - TIE_BREAK) * support) / total + (TIE_BREAK * means[label]) / meanTotal,
  );
}

/**
 * With several labels a text, each is a vote between no and yes. A member's odds are first scaled so that its
 * threshold falls at one half, which is then the ensemble's.
 */
export function voteOnEach(
  rule: Rule,
  members: number[][],
  weights: number[],
  thresholds: number[][],
): number[] {
  return members[0].map((_, label) => {
    const pairs = members.map((row, member) => {
      const threshold = Math.min(1 - 1e-12, Math.max(1e-12, thresholds[member][label]));
      const [yes, no] = [row[label] * (1 - threshold), (1 - row[label]) * threshold];
      return [yes / (yes + no), no / (yes + no)];
    });
    return scoresOf(rule, pairs, weights)[0];
  });
}
