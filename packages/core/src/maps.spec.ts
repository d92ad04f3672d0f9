import { expect, test } from '@jest/globals';
import { rememberWords } from './maps.js';

test('remembered words are worked out once, up to the limits of count and length', () => {
  const asked: string[] = [];
  const upper = rememberWords((word) => (asked.push(word), word.toUpperCase()), 2);
  const long = 'x'.repeat(101);
  const words = ['a', 'b', 'a', long, long, 'b', 'c', 'a'];
  expect(words.map(upper)).toEqual(words.map((word) => word.toUpperCase()));
  expect(asked).toEqual(['a', 'b', long, long, 'c', 'a']);
});
