// Models of a known quality, for the tests of intervals and p-values.
import { Random } from '@covtinet/core';

/**
 * The test folds of some models, as `scoreInterval` takes them. Label k has a share that falls as 1 / (k + 1)^skew, and
 * a text that is hard is hard for every model. A model is right with the chance `skill(label)`, give or take
 * `seedSpread` with each seed; a `steady` one gives the same answers with every seed.
 */
export function simulateModels(models, design, key) {
  const { texts, labels, skew = 0, folds = 1, seeds = 1, multiLabel = false } = design;
  const random = new Random('models', key);
  const weights = Array.from({ length: labels }, (_, label) => 1 / (label + 1) ** skew);
  const total = weights.reduce((a, b) => a + b);
  const drawLabel = () => {
    let left = random.next() * total;
    return weights.findIndex((weight) => (left -= weight) < 0);
  };
  const drawText = () => ({
    truth: multiLabel ? [...new Set([drawLabel(), drawLabel()])] : [drawLabel()],
    hardness: random.next(),
  });
  const parts = Array.from({ length: folds }, () => Array.from({ length: texts / folds }, drawText));
  const named = (some) => (multiLabel ? [...new Set(some)].map(String) : String(some[0]));
  return models.map(({ skill, seedSpread = 0, steady = false }) => {
    const luck = Array.from({ length: seeds }, () => seedSpread * random.normal());
    const answer = ({ truth, hardness }, own) =>
      named(
        truth.map((label) =>
          (random.next() < 0.7 ? hardness : random.next()) < skill(label) + own
            ? label
            : (label + 1 + random.below(labels - 1)) % labels,
        ),
      );
    return parts.map((part) => {
      const predicted = luck.map((own) => part.map((text) => answer(text, own)));
      return {
        expected: part.map(({ truth }) => named(truth)),
        predicted: steady ? predicted.fill(predicted[0]) : predicted,
      };
    });
  });
}

const even = { skill: () => 0.75 };
const lucky = { ...even, seedSpread: 0.04 };

/** Models that are equally good, each set with a design and a metric. */
export const EQUAL_MODELS = {
  'two labels': [[even, even], { texts: 200, labels: 2 }, 'accuracy'],
  'rare labels': [[even, even], { texts: 200, labels: 12, skew: 1.5 }, 'macroF1'],
  'each good at other labels': [
    [0, 1].map((side) => ({ skill: (label) => (label % 2 === side ? 0.85 : 0.65) })),
    { texts: 200, labels: 4 },
    'macroF1',
  ],
  'several labels a text': [[even, even], { texts: 200, labels: 6, multiLabel: true }, 'microF1'],
  folds: [[even, even], { texts: 200, labels: 3, folds: 5 }, 'macroF1'],
  'three seeds that differ': [[lucky, lucky], { texts: 200, labels: 3, seeds: 3 }, 'macroF1'],
  'two seeds, beside a steady model': [
    [lucky, { ...even, steady: true }],
    { texts: 200, labels: 3, seeds: 2 },
    'macroF1',
  ],
  'three seeds far apart, beside a steady model': [
    [
      { ...even, seedSpread: 0.08 },
      { ...even, steady: true },
    ],
    { texts: 200, labels: 3, seeds: 3 },
    'macroF1',
  ],
  'five models': [Array(5).fill(even), { texts: 200, labels: 3 }, 'macroF1'],
};

/** How often the first model is called different from any other, at a corrected p under 0.05. */
export function calledDifferent({ compareScores, correctPValues }, [models, design, metric], trials) {
  let calls = 0;
  for (let trial = 0; trial < trials; trial++) {
    const [first, ...others] = simulateModels(models, design, trial);
    const options = { metric, seed: trial, resamples: 200 * others.length - 1 };
    const pValues = others.map((other) => compareScores(first, other, options).pValue);
    if (correctPValues(pValues).some((p) => p < 0.05)) calls++;
  }
  return calls / trials;
}
