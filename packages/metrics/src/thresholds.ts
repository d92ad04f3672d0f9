import { cutsOf } from './curves.js';

/** With fewer examples of a label, its own best threshold would be mostly chance. */
const MIN_SUPPORT = 30;

type Case = { score: number; applies: boolean };

/** The threshold with the best F1, midway between the scores on either side of it. */
function bestThreshold(cases: Case[]): number {
  const cuts = cutsOf(
    cases.map(({ applies }) => applies),
    cases.map(({ score }) => score),
  );
  let best = { f1: 0, threshold: 0.5 };
  cuts.forEach(({ threshold, right, chosen }, index) => {
    const f1 = (2 * right) / (cuts.at(-1)!.right + chosen);
    if (f1 > best.f1) best = { f1, threshold: (threshold + (cuts[index + 1]?.threshold ?? 0)) / 2 };
  });
  return best.threshold;
}

/**
 * For each label, the threshold that gives it the best F1 on these examples. Rare labels share the threshold
 * with the best micro-F1. `targets` holds the numbers of the labels that apply to each example.
 */
export function tuneThresholds(
  probabilities: readonly ArrayLike<number>[],
  targets: readonly (readonly number[])[],
  minSupport = MIN_SUPPORT,
): number[] {
  const perLabel = Array.from(probabilities[0], (_, label) =>
    probabilities.map((row, index) => ({ score: row[label], applies: targets[index].includes(label) })),
  );
  const shared = bestThreshold(perLabel.flat());
  return perLabel.map((cases) =>
    cases.filter(({ applies }) => applies).length < minSupport ? shared : bestThreshold(cases),
  );
}
