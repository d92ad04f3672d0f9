import { expect, test } from '@jest/globals';
import { matchLabels, unifyLabels } from './labels.js';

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

test.each(['a;b', 'x | y', 'a, c', '["a","b"]', "['x', 'y']", 'a/b', 'a + b'])(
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
