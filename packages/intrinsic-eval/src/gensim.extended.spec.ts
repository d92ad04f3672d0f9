import { writeVectors } from '@covtinet/embeddings-core';
import { beforeAll, expect, it } from '@jest/globals';
import { dataPath, runReference } from '../../../tools/jest/references.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { noise, vectorsOf } from '../../../tools/jest/vectors.js';
import { evaluateVectors, readAnalogies, readPairs } from './index.js';

const path = scratchFolder();
const [wordsim, simlex, analogies] = ['wordsim353.tsv', 'simlex999.txt', 'questions-words.txt'].map((name) =>
  dataPath('english/word-eval', name),
);
const CASES = [
  { pairs: wordsim, limit: 300_000, caseSensitive: false },
  { pairs: simlex, limit: 1500, caseSensitive: true },
];

/** Vectors that answer some analogies and miss others, with unknown words and words in two cases. */
beforeAll(async () => {
  const vectors = new Map<string, Float32Array>();
  for (const { name, questions } of await readAnalogies(analogies)) {
    for (const [a, b] of questions) {
      const [base, shift, error] = [noise(20, a), noise(20, name), noise(20, b)];
      vectors.set(a, base).set(
        b,
        base.map((x: number, at: number) => x + shift[at] + 0.6 * error[at]),
      );
    }
  }
  for (const file of [wordsim, simlex]) {
    for (const [a, b] of (await readPairs(file)).pairs) vectors.set(a, noise(20, a)).set(b, noise(20, b));
  }
  const kept = [...vectors].filter((_, index) => index % 11 > 0);
  const capitals = kept
    .filter((_, index) => index % 7 === 0)
    .map(([word, vector]) => [word.toUpperCase(), vector.map((x, at) => x + (at % 3) / 4)] as const);
  await writeVectors(vectorsOf([...new Map([...kept, ...capitals])]), path('vectors.vec'));
});

it.each(CASES)('equals gensim and SciPy with limit $limit', async ({ pairs, limit, caseSensitive }) => {
  const job = {
    path: path('vectors.vec'),
    kind: 'text',
    pairs,
    analogies,
    limit,
    case_sensitive: caseSensitive,
  };
  const [expected] = runReference('vector_files.py', ['evaluate'], [job]);
  const ours = await evaluateVectors(job.path, {
    pairs: [pairs],
    analogies: [analogies],
    limit,
    caseSensitive,
  });
  for (const name of ['spearman', 'pearson', 'unknownShare'] as const)
    expect(ours.pairs[0][name]).toBeCloseTo(expected[name], 5);
  const { categories, total } = ours.analogies!;
  expect(total.cosAdd.correct).toBeGreaterThan(1000);
  for (const method of ['cosAdd', 'cosMul'] as const) {
    const tallies = [...categories, total].map((scores) => ({
      correct: scores[method].correct,
      known: Math.round(scores.questions * (1 - scores.unknownShare)),
    }));
    expect(tallies).toEqual(expected[method]);
  }
});

it('reads every Bengali analogy file', async () => {
  const { analogies: report } = await evaluateVectors(path('vectors.vec'), {
    analogies: [dataPath('bengali/word-analogy/[!L]*.txt'), dataPath('bengali/word-analogy/*.gz')],
  });
  expect(report?.total.questions).toBe(16_678 + 10_594);
});
