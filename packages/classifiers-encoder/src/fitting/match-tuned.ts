// A tuned encoder has learnt its texts by heart, so leaving one out of the head no longer shows what a new text gets.
// The frozen encoder's findings stand in, brought to the scale that the tuned one has on texts that the tuning never saw.
import type { Matrix } from '../scoring/likeness.js';

/** The share of the texts that the tuning does not see. The head learns from them all. */
export const UNTUNED_SHARE = 0.1;

/** For some places in the lessons: their scores, less the bias, and their typicality, as if they had not been learnt. */
export type Examine = (places: readonly number[]) => Promise<{ scores: Matrix; typicality: number[] }>;

const lengthOf = ({ data }: Matrix): number =>
  Math.sqrt(data.reduce((total, score) => total + score * score, 1e-12));
const ascending = (values: number[]): number[] => values.toSorted((a, b) => a - b);

/** Scores keep their order and get the tuned length. A typicality keeps its rank and gets the tuned value of that rank. */
export async function matchTuned(
  frozen: Examine,
  tuned: Examine,
  all: number[],
  unseen: number[],
): Promise<Examine> {
  if (unseen.length === 0) return frozen;
  const wanted = await tuned(unseen);
  const scale = lengthOf(wanted.scores) / lengthOf((await frozen(unseen)).scores);
  const from = ascending((await frozen(all)).typicality);
  const to = ascending(wanted.typicality);
  function matched(value: number): number {
    // The k-th smallest of n draws lies, on average, at the share k / (n + 1).
    const rank = Math.max(
      0,
      (from.filter((other) => other <= value).length / from.length) * (to.length + 1) - 1,
    );
    const below = Math.min(to.length - 1, Math.floor(rank));
    return to[below] + (rank - below) * ((to[below + 1] ?? to[below]) - to[below]);
  }
  return async (places) => {
    const { scores, typicality } = await frozen(places);
    return {
      scores: { ...scores, data: scores.data.map((score) => scale * score) },
      typicality: typicality.map(matched),
    };
  };
}
