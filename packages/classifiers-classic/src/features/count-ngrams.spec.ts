import { expect, test } from '@jest/globals';
import { HashIndex } from '@covtinet/core';
import * as fc from 'fast-check';
import { featureSettings } from '../settings.js';
import { countNgrams } from './count-ngrams.js';

const windows = (items, least, most) =>
  items.flatMap((_, first) =>
    Array.from({ length: most - least + 1 }, (_, extra) => items.slice(first, first + least + extra)).filter(
      (part, extra) => part.length === least + extra,
    ),
  );

const PLAIN = {
  words: (words) => windows(words, 1, 3).map((part) => part.join(' ')),
  chars: (words) => words.flatMap((word) => windows([...` ${word} `], 2, 5).map((part) => part.join(''))),
};

test.each(Object.keys(PLAIN))('the counts of %s are those of the n-grams as strings', async (kind) => {
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'ক', 'ি', '😷'), minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.property(fc.array(fc.array(word)), (texts) => {
      const { starts, values, width } = countNgrams(
        texts,
        kind,
        featureSettings.parse({ wordNgrams: 3 }),
        new HashIndex(),
        { grow: true },
      );
      expect(width).toBe(new Set(texts.flatMap(PLAIN[kind])).size);
      texts.map(PLAIN[kind]).forEach((ngrams, row) => {
        const counts = [...new Set(ngrams)].map((ngram) => ngrams.filter((other) => other === ngram).length);
        expect([...values.subarray(starts[row], starts[row + 1])].sort()).toEqual(counts.sort());
      });
    }),
  );
});
