import { expect, test } from '@jest/globals';
import { predictionOf } from '@covtinet/core';
import { ensemble, vote } from './index.js';

/** A member that gives every text the same probabilities. */
function member(scores, multiLabel = undefined) {
  const labels = Object.keys(scores);
  return {
    kind: 'fixed',
    labels,
    multiLabel,
    predict: async (texts) => texts.map(() => predictionOf(Object.values(scores), { labels, multiLabel })),
  };
}
const answer = async (members, options = {}) => (await ensemble(members, options).predict(['text']))[0];

const THREE = [member({ a: 0.6, b: 0.4 }), member({ B: 0.45, A: 0.55 }), member({ a: 0.1, b: 0.9 })];

test.each([
  [{ rule: 'majority' }, 2 / 3],
  [{ rule: 'average' }, 1.25 / 3],
  [{ rule: 'product' }, 0.033 / (0.033 + 0.162)],
  [{ rule: 'min' }, 0.1 / 0.5],
  [{ rule: 'max' }, 0.6 / 1.5],
  [{ rule: 'majority', weights: [1, 1, 3] }, 2 / 5],
  [{ rule: 'average', weights: [8, 1, 1] }, 0.545],
  [{ rule: 'product', weights: [2, 1, 1] }, 0.0198 / (0.0198 + 0.0648)],
])('%j combines members whose labels are in any order and case', async (options, share) => {
  const { label, scores } = await answer(THREE, options);
  expect([label, scores.a, scores.b]).toEqual([
    share > 0.5 ? 'a' : 'b',
    expect.closeTo(share, 8),
    expect.closeTo(1 - share, 8),
  ]);
});

test('a tie goes to the higher mean probability, then to the first label', async () => {
  expect((await answer([THREE[0], THREE[2]])).label).toBe('b');
  expect((await answer([member({ a: 0.25, b: 0.75 }), member({ a: 0.75, b: 0.25 })])).label).toBe('a');
});

test.each(['product', 'min'])('%s answers when the members rule out every label', async (rule) => {
  expect((await answer([member({ a: 1, b: 0 }), member({ a: 0, b: 1 })], { rule })).scores.a).toBeCloseTo(
    0.5,
  );
});

test('with several labels, each member votes by its own thresholds', async () => {
  const rule = (...thresholds) => ({ thresholds, atLeastOne: false });
  const members = [
    member({ a: 0.3, b: 0.6 }, rule(0.2, 0.7)),
    member({ b: 0.6, a: 0.3 }, rule(0.7, 0.2)),
    member({ a: 0.4, b: 0.9 }, rule(0.5, 0.5)),
  ];
  expect((await answer(members)).labels).toEqual(['a']);
});

test.each([
  [[THREE[0], member({ a: 0.5, c: 0.5 })], {}, /different labels: the first has a, b, and number 2 has a, c/],
  [[THREE[0], member({ a: 0.5, b: 0.25, c: 0.25 })], {}, /different labels/],
  [
    [THREE[0], member({ a: 0.5, b: 0.5 }, { thresholds: [0.5, 0.5] })],
    {},
    /one label a text, and others several/,
  ],
  [[THREE[0]], {}, /two members or more/],
  [THREE, { weights: [1, 2] }, /3 members but 2 weights/],
  [THREE, { rule: 'max', weights: [1, 2, 3] }, /takes no weights/],
])('refusal %#', (members, options, message) => expect(() => ensemble(members, options)).toThrow(message));

test('vote needs no weights', () => {
  expect(
    vote('average', [
      [0.6, 0.4],
      [0.2, 0.8],
    ]),
  ).toEqual([expect.closeTo(0.4, 8), expect.closeTo(0.6, 8)]);
});

test.each([
  [
    'average',
    [
      [1, 0],
      [0, 1],
    ],
    [1],
    /2 members but 1 weights/,
  ],
  [
    'average',
    [
      [1, 0],
      [0, 1],
    ],
    [1, NaN],
    /positive number/,
  ],
  [
    'average',
    [
      [1, 0],
      [0, 0.5, 0.5],
    ],
    undefined,
    /each of the same labels/,
  ],
  ['average', [], undefined, /each of the same labels/],
  ['median', [[1, 0]], undefined, /no rule "median"/],
])('vote refuses %s of %j with %j', (rule, members, weights, message) =>
  expect(() => vote(rule, members, weights)).toThrow(message),
);
