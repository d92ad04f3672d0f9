import { Random } from '@covtinet/core';
import type { Learner, Problem } from './learners/learner.js';

const FOLDS = 5;
/** Folds are scored until they hold this many texts, and no more than `MOST` are. */
const [ENOUGH, MOST] = [500, 3000];
/** Calibration needs a forest's spread of votes, which a few trees show. */
const MAX_TREES = 25;

/** Scores training texts with models that have not learnt from them, nor from their repeats. */
export async function crossScores(
  learner: Learner,
  problem: Problem,
  texts: readonly string[][],
): Promise<{ scores: Float64Array[]; targets: Problem['targets'] }> {
  const { rows, settings } = problem;
  const [random, folds] = [new Random(settings.seed, 'folds'), new Map<string, number>()];
  const order = random.shuffle([...problem.members]);
  const foldOf = new Uint8Array(rows.count);
  for (const row of order) {
    const key = texts[row].join(' ');
    if (!folds.has(key)) folds.set(key, folds.size % FOLDS);
    foldOf[row] = folds.get(key)!;
  }
  const [scores, targets] = [[] as Float64Array[], [] as (readonly number[])[]];
  for (let fold = 0; fold < FOLDS && scores.length < ENOUGH; fold++) {
    const members = problem.members.filter((row) => foldOf[row] !== fold);
    const fitted = await learner.fit({
      ...problem,
      members: members.length > 0 ? members : problem.members,
      settings: { ...settings, trees: Math.min(MAX_TREES, settings.trees) },
    });
    const score = learner.open(fitted, { ...problem, width: rows.width });
    for (const row of order.filter((member) => foldOf[member] === fold).slice(0, MOST)) {
      scores.push(score(rows, row));
      targets.push(problem.targets[row]);
    }
  }
  return { scores, targets };
}
