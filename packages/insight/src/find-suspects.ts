import type { CrossPrediction } from '@covtinet/classifiers-core';
import { chooseLabels, indexOfLargest, probabilities as fromLogits, tally } from '@covtinet/core';
import { repeatKey } from '@covtinet/task';

/** Each copy of a text multiplies the odds of its label by this, as a label that is right nine times in ten would. */
const COPY_ODDS = 9;

export interface Suspect {
  /** Its position among the examples, from 1. */
  row: number;
  text: string;
  /** Several labels are joined by `;`. */
  label: string;
  suggested: string;
  /** From 0 to 1: the probability that the label lacks, by models that did not learn from this row and by its repeats. */
  suspicion: number;
  /** If its repeats disagree, how many of them have each label, this one included. */
  repeats?: Record<string, number>;
}

/** The rows that the scores, or their own repeats, contradict: the most suspect first. */
export function findSuspects(
  texts: readonly string[],
  { labels, targets, probabilities, thresholds }: CrossPrediction,
): Suspect[] {
  const nameOf = (chosen: number[]): string =>
    chosen
      .toSorted((a, b) => a - b)
      .map((label) => labels[label])
      .join(';');
  const rule = thresholds && { thresholds, atLeastOne: targets.every(({ length }) => length > 0) };

  /** The probabilities once `copies` copies, of which `votes` have each label, have been heard. */
  function withVotes(found: number[], votes: number[], copies: number): number[] {
    const logits = found.map((share, label) => {
      const own = Math.log(Math.max(share, Number.MIN_VALUE)) + votes[label] * Math.log(COPY_ODDS);
      return rule ? own - Math.log1p(-share) - (copies - votes[label]) * Math.log(COPY_ODDS) : own;
    });
    return fromLogits(logits, Boolean(rule));
  }

  const suspects: Suspect[] = [];
  for (const rows of Map.groupBy(texts.keys(), (row) => repeatKey(texts[row])).values()) {
    const given = tally(rows.map((row) => nameOf(targets[row])));
    // Repeats that agree may be copies of one mistake, so they have no say.
    const voters = given.size > 1 ? rows : [];
    const counts = tally(voters.flatMap((row) => targets[row]));
    const votes = labels.map((_, label) => counts.get(label) ?? 0);
    const settled = withVotes(probabilities[rows[0]], votes, voters.length);
    const suggested = nameOf(rule ? chooseLabels(settled, rule) : [indexOfLargest(settled)]);
    for (const row of rows) {
      const label = nameOf(targets[row]);
      if (label === suggested && voters.length === 0) continue;
      const has = labels.map((_, other) => Number(targets[row].includes(other)));
      const others = votes.map((count, other) => count - has[other]);
      const found =
        voters.length > 0 ? withVotes(probabilities[row], others, voters.length - 1) : probabilities[row];
      const suspicion = rule
        ? Math.max(...found.map((share, other) => Math.abs(share - has[other])))
        : 1 - found[targets[row][0]];
      const repeats = voters.length > 0 && { repeats: Object.fromEntries(given) };
      suspects.push({ row: row + 1, text: texts[row], label, suggested, suspicion, ...repeats });
    }
  }
  return suspects.sort((a, b) => b.suspicion - a.suspicion || a.row - b.row);
}
