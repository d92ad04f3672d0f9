import { Random } from '@covtinet/core';
import { expect, it } from '@jest/globals';
import { listVectors, subwordVectors, vectorsOf } from '../../../../../tools/jest/vectors.js';
import { analogy, neighbors } from './neighbors.js';
import { cosine, similarity } from './similarity.js';
import { solveAnalogies } from './solve-analogies.js';

const vectors = listVectors(300, 13);

function plainRanking(score: (word: string) => number, excluded: string[]): [string, number][] {
  const words: string[] = vectors.words.filter((word: string) => !excluded.includes(word));
  return words.map((word): [string, number] => [word, score(word)]).sort(([, a], [, b]) => b - a);
}

const near = (ranking: [string, number][]) =>
  ranking.map(([word, score]) => ({ word, score: expect.closeTo(score, 4) }));

it('measures cosines', () => {
  const small = vectorsOf([
    ['a', [1, 0]],
    ['b', [3, 4]],
    ['zero', [0, 0]],
  ]);
  expect([similarity(small, 'a', 'b'), similarity(small, 'a', 'zero')]).toEqual([0.6, 0]);
  expect(() => neighbors(small, 'B')).toThrow('There is no vector for "B". Try "b".');
});

it.each([1, 10, 1000])('lists the %i nearest words as a plain sort does', (count) => {
  const ranking = plainRanking((word) => similarity(vectors, 'w5', word), ['w5']);
  expect(neighbors(vectors, 'w5', { count })).toEqual(near(ranking.slice(0, count)));
});

it('finds neighbours of an unseen word through its n-grams', () => {
  const model = subwordVectors(['বাজার', 'হাসপাতাল', 'সরকার'], { dim: 50, buckets: 1e5 });
  expect(neighbors(model, 'হাসপাতালে')[0].word).toBe('হাসপাতাল');
});

it('answers an analogy by the formulas of 3CosAdd and 3CosMul', () => {
  const words: [string, string, string] = ['w1', 'w2', 'w3'];
  const [a, b, c] = words
    .map((word) => vectors.get(word))
    .map((v) => v.map((x: number) => x / Math.hypot(...v)));
  const target = b.map((value: number, at: number) => value + c[at] - a[at]);
  const shifted = (word: string, other: string): number => (1 + similarity(vectors, word, other)) / 2;
  const byAdd = plainRanking((word) => cosine(vectors.get(word), target), words);
  const byMul = plainRanking(
    (word) => (shifted(word, 'w2') * shifted(word, 'w3')) / (shifted(word, 'w1') + 1e-6),
    words,
  );
  expect(analogy(vectors, words)).toEqual(near(byAdd.slice(0, 10)));
  expect(analogy(vectors, words, { method: '3cosmul' })).toEqual(near(byMul.slice(0, 10)));
});

it('solves analogies in bulk, over several passes, as it does one by one', async () => {
  const [many, random] = [listVectors(3000, 9), new Random('questions')];
  const questions = Array.from(
    { length: 1500 },
    () => [random.below(3000), random.below(3000), random.below(3000)] as const,
  );
  const answers = await solveAnalogies(many, questions, Int32Array.from(many.words.keys()));
  for (let index = 0; index < questions.length; index += 37) {
    const words = questions[index].map((at) => many.words[at]) as [string, string, string];
    const [add, mul] = (['3cosadd', '3cosmul'] as const).map((method) =>
      many.indexOf(analogy(many, words, { method })[0].word),
    );
    expect(answers[index]).toEqual({ add, mul });
  }
});
