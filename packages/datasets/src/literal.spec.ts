import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseLiteral } from './literal.js';

test('any JSON list or mapping is read as JSON.parse reads it', async () => {
  const value = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
  await fc.assert(
    fc.property(value, fc.nat(2), (given, indent) => {
      const json = JSON.stringify(given, null, indent);
      expect(parseLiteral(json)).toEqual(JSON.parse(json));
    }),
    { seed: 1 },
  );
});

test("Python's quotes, constants and last commas are read", () => {
  expect(parseLiteral(String.raw`{'it\'s': ("a, b", None,), "x": [True, -2.]}`)).toEqual({
    "it's": ['a, b', null],
    x: [true, -2],
  });
});
