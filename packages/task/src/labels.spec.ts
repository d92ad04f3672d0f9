import { expect, test } from '@jest/globals';
import { asMultiLabel, matchLabels, unifyLabels } from './labels.js';

const labelled = (...labels: string[]) => labels.map((label, index) => ({ text: `text ${index}`, label }));

test('spellings of one label become the commonest', () => {
  const { examples, labels } = unifyLabels(
    labelled('covid ', 'Covid', 'COVID', 'Covid', 'covid.', '1.0', '1', '1'),
  );
  expect(labels).toEqual(['1', 'Covid']);
  expect(examples).toEqual(labelled('Covid', 'Covid', 'Covid', 'Covid', 'Covid', '1', '1', '1'));
  expect(matchLabels(labelled('ＣＯＶＩＤ', '1.0'), labels)).toEqual(labelled('Covid', '1'));
});

test('the two encodings of a Bengali label are one class', () => {
  expect(() => unifyLabels(labelled('ভ\u09DF', 'ভয\u09BC'))).toThrow('only one class');
});

test.each(['a;b', 'x | y', 'a, c', '["a","b"]', "['x', 'y']", 'a/b', 'a + b', 'a#b'])(
  '%s is several labels',
  (field) => {
    expect(() => unifyLabels(labelled('a', 'b', field))).toThrow('several labels');
    expect(() => matchLabels(labelled(field), ['a', 'b'])).toThrow('several labels');
  },
);

test('a name may hold a slash or comma, or be a property of objects', () => {
  const names = ['Arts, culture', '__proto__', 'c++', 'science', 'science/technology'];
  expect(unifyLabels(labelled(...names)).labels).toEqual(names);
});

test('refuses an unseen label, a column of ids, and examples without strings', () => {
  expect(() => matchLabels(labelled('a', 'c', 'c'), ['a', 'b'])).toThrow(/"c" \(2 examples\).*"a", "b"/);
  expect(() => unifyLabels(labelled(...Array.from({ length: 30 }, (_, id) => `${id}`)))).toThrow(
    '30 different',
  );
  expect(() => unifyLabels([{ text: 'a', label: 1 as never }])).toThrow('Example 1');
  expect(() => unifyLabels([])).toThrow('no examples');
});

test("labels are compared after the repairs that texts get, and in any script's digits", () => {
  const given = labelled(
    '0',
    '0',
    '০',
    '٠',
    '19',
    '19',
    '১৯',
    '१९',
    '1.90E+01',
    'উৎসব',
    'উৎসব',
    'উত্\u200Dসব',
    '\u200Eউৎসব',
  );
  expect(unifyLabels(given).labels).toEqual(['0', '19', 'উৎসব']);
});

test.each([
  [
    ['a', 'b', 'a#b', 'b#c'],
    [
      ['a', 'b'],
      ['b', 'c'],
    ],
  ],
  [
    ['C#', 'Java', 'C##Java', 'F#'],
    [['C#', 'Java'], ['F#']],
  ],
  [
    ['#covid', '#flu', '#covid##flu', '#mask'],
    [['#covid', '#flu'], ['#mask']],
  ],
  [
    ['a', 'b', 'a/b', 'science/technology'],
    [['a', 'b'], ['science/technology']],
  ],
  [
    ['1', '2', '3', '1 2', '2 3', '1 3', '3 4'],
    [
      ['1', '3'],
      ['3', '4'],
    ],
  ],
  [
    ['FOOD', 'FOOD#PRICE', 'FOOD#QUALITY'],
    [['FOOD#PRICE'], ['FOOD#QUALITY']],
  ],
  [
    ['covid', 'vaccine', 'covid vaccine', '(a) first (b)'],
    [['covid vaccine'], ['(a) first (b)']],
  ],
])('the last two of the fields %j are %j', (fields, labels) => {
  expect(
    asMultiLabel(labelled(...fields))
      .map((example) => example.labels)
      .slice(-2),
  ).toEqual(labels);
});

test('labels that are all on every text are refused', () => {
  expect(() => unifyLabels(asMultiLabel(labelled('a;b', 'b;a')))).toThrow('Every example has all the labels');
});
