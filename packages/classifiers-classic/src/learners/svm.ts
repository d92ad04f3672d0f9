// Each label against the rest, with the squared hinge loss, by coordinate descent on the dual (Hsieh et al. 2008).
import { Random } from '@covtinet/core';
import type { Learner, Problem } from './learner.js';
import {
  addRow,
  dot,
  openPlanes,
  planeLabels,
  squaredLengths,
  storePlanes,
  type Hyperplane,
} from './linear.js';

/** A pass whose projected gradients lie this close together is the last. */
const TOLERANCE = 0.1;
const MAX_PASSES = 1000;

async function separate(
  problem: Problem,
  label: number,
  squares: Float64Array,
  step: [number, number],
): Promise<Hyperplane> {
  const { rows, targets, members, settings } = problem;
  const [weights, alphas] = [new Float64Array(rows.width + 1), new Float64Array(rows.count)];
  const signs = Int8Array.from(targets, (target) => (target.includes(label) ? 1 : -1));
  const ridge = 1 / (2 * settings.cost);
  const random = new Random(settings.seed, label);
  let [active, bound] = [[...members], Infinity];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    await problem.pause(...step);
    let [lowest, highest] = [0, 0];
    const isWhole = active.length === members.length;
    active = random.shuffle(active).filter((row) => {
      const slope = signs[row] * dot(rows, row, weights) - 1 + ridge * alphas[row];
      // A row that is well on its side is left out until the others have settled.
      if (alphas[row] === 0 && slope >= 0) return slope <= bound;
      [lowest, highest] = [Math.min(lowest, slope), Math.max(highest, slope)];
      const next = Math.max(0, alphas[row] - slope / (squares[row] + ridge));
      addRow(rows, row, weights, signs[row] * (next - alphas[row]));
      alphas[row] = next;
      return true;
    });
    bound = highest > 0 ? highest : Infinity;
    if (highest - lowest > TOLERANCE) continue;
    if (isWhole) break;
    [active, bound] = [[...members], Infinity];
  }
  return weights;
}

export const svm: Learner = {
  async fit(problem) {
    const squares = squaredLengths(problem.rows);
    const [labels, planes] = [planeLabels(problem), [] as Hyperplane[]];
    for (const label of labels)
      planes.push(await separate(problem, label, squares, [planes.length, labels.length]));
    return storePlanes(planes);
  },
  open: openPlanes,
};
