// A word's weight is how far a label's log-odds fall when it is left out.
import { logOdds } from './log-odds.js';
import type { Omissions } from './omissions.js';

/** The strongest words are weighed again in this many rounds, and these many of them. */
const ROUNDS = 2;
const SHORTLIST = 6;
/** A run of words that matters is cut into this many. */
const PARTS = 4;

/** Positions of words, and what leaving them all out does. */
interface Run {
  words: number[];
  effect: number;
}

function cut(words: number[], parts: number): number[][] {
  const count = Math.min(parts, words.length);
  const edge = (part: number): number => Math.round((part * words.length) / count);
  return Array.from({ length: count }, (_, part) => words.slice(edge(part), edge(part + 1)));
}

/** The weight of each word, from about `tries` variants of the text. */
export async function weighWords(omissions: Omissions, label: string, tries: number): Promise<number[]> {
  async function measure(runs: number[][], gone: number[] = []): Promise<Run[]> {
    const [before, ...after] = await omissions.predict([gone, ...runs.map((run) => [...gone, ...run])]);
    return runs.map((words, run) => ({ words, effect: logOdds(before, label) - logOdds(after[run], label) }));
  }

  // Where there are more words than tries, half of the tries go on runs of words, and the rest on narrowing the strongest runs.
  const all = [...omissions.words.keys()];
  const runs = await measure(cut(all, all.length <= tries ? tries : Math.ceil(tries / 2)));
  for (let used = runs.length; used < tries;) {
    const [strongest] = runs
      .filter(({ words }) => words.length > 1)
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
    if (!strongest || strongest.effect === 0) break;
    const parts = await measure(cut(strongest.words, PARTS));
    runs.splice(runs.indexOf(strongest), 1, ...parts);
    used += parts.length;
  }
  const weights = all.map(() => 0);
  for (const { words, effect } of runs) for (const word of words) weights[word] = effect / words.length;

  // Words that say the same thing hide each other, and words of one phrase each claim all its effect. So the leaders are
  // weighed again with the strongest gone, and keep the mean of their effects.
  let leaders = all
    .filter((word) => weights[word] > 0)
    .sort((a, b) => weights[b] - weights[a])
    .slice(0, SHORTLIST);
  const gone: number[] = [];
  while (gone.length < ROUNDS && leaders.length > 1) {
    gone.push(leaders.shift()!);
    const again = await measure(
      leaders.map((word) => [word]),
      gone,
    );
    leaders.forEach(
      (word, place) => (weights[word] += (again[place].effect - weights[word]) / (gone.length + 1)),
    );
    leaders = leaders.toSorted((a, b) => weights[b] - weights[a]);
  }
  return weights;
}
