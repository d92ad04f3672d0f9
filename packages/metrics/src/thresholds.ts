/** With fewer examples of a label, its own best threshold would be mostly chance. */
const MIN_SUPPORT = 30;

type Case = { score: number; applies: boolean };

/** The threshold with the best F1, midway between the scores on either side of it. */
function bestThreshold(cases: Case[]): number {
  const sorted = cases.toSorted((a, b) => b.score - a.score);
  const support = cases.filter(({ applies }) => applies).length;
  let [best, right] = [{ f1: 0, threshold: 0.5 }, 0];
  sorted.forEach(({ score, applies }, index) => {
    if (applies) right++;
    const next = sorted[index + 1]?.score ?? 0;
    const f1 = (2 * right) / (support + index + 1);
    if (next < score && f1 > best.f1) best = { f1, threshold: (score + next) / 2 };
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
): number[] {
  const perLabel = Array.from(probabilities[0], (_, label) =>
    probabilities.map((row, index) => ({ score: row[label], applies: targets[index].includes(label) })),
  );
  const shared = bestThreshold(perLabel.flat());
  return perLabel.map((cases) =>
    cases.filter(({ applies }) => applies).length < MIN_SUPPORT ? shared : bestThreshold(cases),
  );
}
