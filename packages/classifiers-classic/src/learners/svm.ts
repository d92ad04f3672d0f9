// Each label against the rest, with the squared hinge loss, by coordinate descent on the dual (Hsieh et al. 2008).
import { Random } from '@covtinet/core';
import type { Learner } from './learner.js';
import { openPlanes, planeLabels, squaredLengths } from './linear.js';
import { Planes } from './planes.js';

/** A pass in which each label's projected gradients lie this close together is the last. */
const TOLERANCE = 0.1;
const MAX_PASSES = 1000;

const fit: Learner['fit'] = (problem) => {
  const { rows, targets, weights, members, settings } = problem;
  const [labels, squares] = [planeLabels(problem), squaredLengths(rows)];
  const planes = new Planes(rows, labels.length);
  const { numbers } = planes;
  const alphas = new Float32Array(rows.count * labels.length);
  const [lowest, highest] = [new Float64Array(labels.length), new Float64Array(labels.length)];

  /** Steps every plane on one row. It is false if the row is over `bound` on the right side of them all. */
  const learn = (row: number, bound: number): boolean => {
    planes.score(row);
    const ridge = 1 / (2 * settings.cost * weights[row]);
    let matters = false;
    for (let k = 0, at = row * labels.length; k < labels.length; k++, at++) {
      const sign = targets[row].includes(labels[k]) ? 1 : -1;
      const slope = sign * numbers[k] - 1 + ridge * alphas[at];
      matters ||= alphas[at] > 0 || slope <= bound;
      numbers[k] = 0;
      if (alphas[at] === 0 && slope >= 0) continue;
      lowest[k] = Math.min(lowest[k], slope);
      highest[k] = Math.max(highest[k], slope);
      const next = Math.max(0, alphas[at] - slope / (squares[row] + ridge));
      numbers[k] = sign * (next - alphas[at]);
      alphas[at] = next;
    }
    planes.add();
    return matters;
  };

  const random = new Random(settings.seed, 'svm');
  let [active, bound] = [[...members], Infinity];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    problem.report(pass);
    lowest.fill(0);
    highest.fill(0);
    const isWhole = active.length === members.length;
    // A row that is well on its side is left out until the others have settled.
    active = random.shuffle(active).filter((row) => learn(row, bound));
    bound = Math.max(...highest) || Infinity;
    if (highest.some((high, k) => high - lowest[k] > TOLERANCE)) continue;
    if (isWhole) break;
    [active, bound] = [[...members], Infinity];
  }
  return planes.stored();
};

export const svm: Learner = { fit, open: openPlanes };
