import {
  answersOf,
  metricOf,
  pickRows,
  scoreOn,
  settle,
  targetOf,
  type AnyKind,
  type AnySettings,
  type HeldOut,
  type Task,
  type Trial,
} from '@covtinet/classifiers-core';
import { chooseLabels, indexOfLargest, type StoredModel } from '@covtinet/core';
import { ballotOf, scoreVote, storedVote } from '@covtinet/ensemble-voting/kind';

/** A candidate that has been fitted. */
export interface Entry extends Trial {
  name: string;
  kind: AnyKind;
  heldOut: HeldOut;
}

/** One entry, or a blend of some, as a finished model. */
export interface Choice {
  entries: Entry[];
  model: StoredModel;
  /** The metric on the held-out texts. */
  score: number;
  loss: number;
  /** The labels that it gives each of them. */
  decisions: string[];
}

/** A member with less of the weight adds more to the model's size and time than to its score. */
const LEAST_WEIGHT = 0.15;
/** A blend must lower the loss by this share to be preferred to its best member. */
const LEAST_GAIN = 0.005;
/** A network stands alone only if an even blend's loss is this many times its own. */
const CLEAR_LEAD = 1.15;
const EM_ROUNDS = 100;

/** The entry as it would be had only the first `count` of its texts been held out. */
export function onFirst(entry: Entry, count: number): Entry {
  const { rows, scored } = entry.heldOut;
  const scores = scored.scores.subarray(0, count * entry.model.manifest.labels.length);
  const blank = scored.blank?.filter((row) => row < count);
  const typicality = scored.typicality && Array.from(scored.typicality).slice(0, count);
  return {
    ...entry,
    heldOut: { rows: pickRows(rows, [...Array(count).keys()]), scored: { scores, blank, typicality } },
  };
}

/** The probability that was given to what is true: of each text, or with several labels a text, of each text and label. */
function likelihoods(found: number[][], { rows }: HeldOut, multiLabel: boolean): number[] {
  if (!multiLabel) return found.map((row, text) => row[rows.targets[text][0]]);
  return found.flatMap((row, text) =>
    row.map((yes, label) => 1 - Math.abs(yes - targetOf(rows, text, label))),
  );
}

/** The mixture's weights with the greatest likelihood, by expectation and maximisation. */
function mixtureWeights(members: number[][]): number[] {
  let weights = members.map(() => 1 / members.length);
  for (let round = 0; round < EM_ROUNDS; round++) {
    const shares = members.map(() => 0);
    for (let item = 0; item < members[0].length; item++) {
      const total = weights.reduce(
        (sum, weight, member) => sum + weight * members[member][item],
        Number.MIN_VALUE,
      );
      weights.forEach((weight, member) => (shares[member] += (weight * members[member][item]) / total));
    }
    weights = shares.map((share) => share / members[0].length);
  }
  return weights;
}

function judge(
  entries: Entry[],
  trial: Required<Trial>,
  kind: Pick<AnyKind, 'usualScale'>,
  task: Task,
  settings: AnySettings,
): Choice {
  const { scored, rows } = trial.heldOut;
  const model = settle(trial, kind, settings);
  const rule = model.manifest.multiLabel;
  const found = answersOf(scored, model.manifest).probabilities;
  // The decision may favour rare labels, so the loss is that of the plain probabilities.
  const plain = answersOf(scored, settle(trial, kind, { metric: 'accuracy' }).manifest).probabilities;
  const truths = likelihoods(plain, trial.heldOut, task.multiLabel);
  return {
    entries,
    model,
    score: scoreOn(metricOf(task, settings), found, rows.targets, rule),
    loss: truths.reduce((sum, likelihood) => sum - Math.log(Math.max(likelihood, 1e-9)), 0) / truths.length,
    decisions: found.map((row) => String(rule ? chooseLabels(row, rule) : indexOfLargest(row))),
  };
}

export const alone = (entry: Entry, task: Task, settings: AnySettings): Choice =>
  judge([entry], entry, entry.kind, task, settings);

/** The weighted average of the entries that add to it, if two or more do. `fixed` weights take the place of fitted ones. */
function blend(entries: Entry[], task: Task, settings: AnySettings, fixed?: number[]): Choice | undefined {
  let members = entries.map((entry) => {
    const model = settle(entry, entry.kind, { metric: 'accuracy' });
    const answers = answersOf(entry.heldOut.scored, model.manifest);
    return {
      entry,
      model,
      answers,
      truths: likelihoods(answers.probabilities, entry.heldOut, task.multiLabel),
    };
  });
  while (members.length > 1) {
    const weights = fixed ?? mixtureWeights(members.map(({ truths }) => truths));
    const weakest = indexOfLargest(weights.map((weight) => -weight));
    if (!fixed && weights[weakest] < LEAST_WEIGHT) {
      members = members.toSpliced(weakest, 1);
      continue;
    }
    const vote = { rule: 'average' as const, weights: weights.map((weight) => Number(weight.toFixed(2))) };
    const model = storedVote(
      members.map((member) => member.model),
      vote,
    );
    model.manifest.prior = members[0].model.manifest.prior;
    const ballot = ballotOf(
      members.map((member) => member.model.manifest),
      vote,
    );
    const heldOut = {
      rows: entries[0].heldOut.rows,
      scored: scoreVote(
        ballot,
        members.map(({ answers }) => answers),
      ),
    };
    return judge(
      members.map(({ entry }) => entry),
      { model, heldOut },
      {},
      task,
      settings,
    );
  }
  return undefined;
}

/**
 * The best of some entries and their blend, all scored on the same texts. On a few hundred texts the metric is mostly
 * chance, so the lowest loss leads, and another choice wins by beating its metric by more than the standard error of
 * their difference, which is √(texts on which they differ) / texts.
 */
export function choose(entries: Entry[], task: Task, settings: AnySettings): Choice {
  const singles = entries.map((entry) => alone(entry, task, settings));
  const best = singles.reduce((a, b) => (b.loss < a.loss ? b : a));
  const blended = blend(entries, task, settings);
  const leader = blended && blended.loss < (1 - LEAST_GAIN) * best.loss ? blended : best;
  const marginOf = ({ score, decisions }: Choice): number => {
    const differences = decisions.filter((decision, text) => decision !== leader.decisions[text]).length;
    return score - leader.score - Math.sqrt(differences) / decisions.length;
  };
  return [...singles, ...(blended ? [blended] : [])].reduce(
    (a, b) => (marginOf(b) > marginOf(a) ? b : a),
    leader,
  );
}

/**
 * `choose`, where the last entry is a network. The texts that judge it have also picked its epoch, which flatters it, so
 * it shares with its rivals unless it is far ahead of them.
 */
export function chooseWithNetwork(entries: Entry[], task: Task, settings: AnySettings): Choice {
  const choice = choose(entries, task, settings);
  const rivals = entries.slice(0, -1);
  if (rivals.length === 0 || choice.entries.some((entry) => rivals.includes(entry))) return choice;
  const even = blend(entries, task, settings, [...rivals.map(() => 0.5 / rivals.length), 0.5])!;
  return even.loss < CLEAR_LEAD * choice.loss ? even : choice;
}
