import { describe, expect, it } from '@jest/globals';
import { subwordVectors, vectorsOf } from '../../../tools/jest/vectors.js';
import { evaluateVectors } from './evaluate-vectors.js';
import { rankVectors, selectBest } from './rank-vectors.js';

/** A unit vector whose cosine with `x` is as given. */
const at = (cosine: number): number[] => [cosine, Math.sqrt(1 - cosine ** 2)];
const graded = vectorsOf([
  ['x', at(1)],
  ['a', at(0.1)],
  ['b', at(0.3)],
  ['c', at(0.2)],
  ['d', at(0.8)],
]);
const pairs = [
  {
    name: 'graded',
    pairs: [
      ['x', 'a', 1],
      ['X', 'b', 2],
      ['x', 'c', 2],
      ['x', 'd', 3],
      ['x', 'none', 9],
    ] as const,
  },
];

describe('pairs', () => {
  it('scores tied ratings by midranks, and charges for unknown words', async () => {
    const [spearman, pearson] = [4.5 / Math.sqrt(4.5 * 5), 0.7 / Math.sqrt(2 * 0.29)];
    expect((await evaluateVectors(graded, { pairs })).pairs).toEqual([
      {
        name: 'graded',
        pairs: 5,
        unknownShare: expect.closeTo(0.2, 9),
        meanCosine: expect.closeTo(0.35, 6),
        spearman: expect.closeTo(spearman, 6),
        pearson: expect.closeTo(pearson, 6),
        score: expect.closeTo(0.4 * (spearman + pearson), 6),
      },
    ]);
  });

  it('heeds case and the limit on request, and has no correlation for one pair', async () => {
    const [scores] = (await evaluateVectors(graded, { pairs, caseSensitive: true, limit: 3 })).pairs;
    expect(scores).toMatchObject({ unknownShare: 0.8, spearman: null, pearson: null, score: 0 });
  });

  it('matches both spellings of য়, and uses subwords on request', async () => {
    const model = subwordVectors(['সম\u09df', 'টিকা'], { dim: 4, buckets: 1000 });
    const sets = [
      {
        name: '',
        pairs: [
          ['সম\u09af\u09bc', 'টিকা', 1],
          ['টিকাদান', 'টিকা', 2],
        ] as const,
      },
    ];
    expect((await evaluateVectors(model, { pairs: sets })).pairs[0].unknownShare).toBe(0.5);
    expect((await evaluateVectors(model, { pairs: sets, subwords: true })).pairs[0].unknownShare).toBe(0);
  });
});

it('scores analogies by category, and lets no spelling of a question’s word answer', async () => {
  const vectors = vectorsOf([
    ['man', [1, 0, 0]],
    ['woman', [1, 1, 0]],
    ['king', [1, 0, 1]],
    ['King', [0.414, 0.707, 0.707]],
    ['Queen', [1, 1, 1]],
    ['rice', [0, -1, 0]],
  ]);
  const analogies = [
    {
      name: 'right',
      questions: [
        ['man', 'woman', 'king', 'queen'],
        ['man', 'woman', 'king', 'none'],
      ] as const,
    },
    { name: 'wrong', questions: [['man', 'woman', 'king', 'rice']] as const },
  ];
  const { analogies: report, score } = await evaluateVectors(vectors, { analogies });
  const right = { correct: 1, ofKnown: 1, ofAll: 0.5 };
  expect(report?.categories).toMatchObject([
    { name: 'right', unknownShare: 0.5, cosAdd: right, cosMul: right },
    { name: 'wrong', unknownShare: 0, cosAdd: { correct: 0 } },
  ]);
  expect([report?.total.cosAdd.ofKnown, score]).toEqual([0.5, 1 / 3]);
});

describe('ranking', () => {
  const tiny = vectorsOf([
    ['x', at(1)],
    ['a', at(0.1)],
    ['d', at(0.8)],
  ]);
  const reversed = vectorsOf([
    ['x', at(1)],
    ['a', at(0.9)],
    ['d', at(0.1)],
  ]);
  const candidates = [
    { name: 'tiny', method: 'glove', vectors: tiny },
    { name: 'reversed', method: 'word2vec', vectors: async () => reversed },
    { name: 'graded', method: 'glove', vectors: graded },
  ];

  it('does not let a small vocabulary win by skipping pairs, and selects the best of each method', async () => {
    const ranking = await rankVectors(candidates, { pairs });
    expect(ranking.map(({ name }) => name)).toEqual(['graded', 'tiny', 'reversed']);
    expect(ranking[1].pairs[0].spearman).toBeGreaterThan(ranking[0].pairs[0].spearman!);
    expect(selectBest(ranking).map(({ name }) => name)).toEqual(['graded', 'reversed']);
  });

  it('ranks fusions beside their sources', async () => {
    const twice = ['one', 'two'].map((name) => ({ name, vectors: graded }));
    const ranking = await rankVectors(twice, { pairs, fusions: ['concat'] });
    const { score } = await evaluateVectors(graded, { pairs });
    expect(ranking.find(({ name }) => name === 'concat(one, two)')).toMatchObject({
      dim: 4,
      score: expect.closeTo(score, 6),
    });
  });

  it('needs a test', () => expect(rankVectors(candidates, {})).rejects.toThrow(/nothing to test/));
});
