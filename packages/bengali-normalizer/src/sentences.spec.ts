import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { splitSentences } from './sentences.js';

test.each([
  [['বৃষ্টি পড়ছে।', 'তুমি যাবে?', 'না!']],
  [['বৃষ্টি পড়ছে\u09F7', 'আমি যাব |', 'সে যাবে']],
  [['লে. কর্নেল রহমান ও ড. এম. এ. করিম এলেন।', 'দাম ৩.৫ টাকা।']],
  [['ব্রি. জেনা. হক এলেন.', 'সভা শুরু হলো']],
  [['সে বলল, “যাব না।”', 'তারপর চলে গেল?!']],
  [['Dr. Roy saw example.org/?a=1, i.e. a page.', 'It cost 3.50.', 'Why?']],
])('splits %j', (sentences) => {
  expect(splitSentences(sentences.join(' '))).toEqual(sentences);
});

test('a danda needs no space after it, and a line break ends a sentence', () => {
  expect(splitSentences('এক।দুই\r\n\r\nতিন')).toEqual(['এক।', 'দুই', 'তিন']);
});

test('only white space is lost', async () => {
  const bare = (text: string) => text.replace(/\s/g, '');
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'কলে aA1.।৷?!|"”\n'), size: 'medium' }), (text) => {
      expect(bare(splitSentences(text).join(''))).toBe(bare(text));
    }),
  );
});
