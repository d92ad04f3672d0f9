import { expect, test } from '@jest/globals';
import { chooseEncoders } from './default-encoders.js';

const ENGLISH = [
  'My card has not arrived yet',
  'Why was I charged twice for this?',
  'The match was called off after heavy rain.',
];
const BENGALI = ['দেশে করোনা সংক্রমণ বাড়ছে', 'আজ সারাদিন বৃষ্টি হবে'];

test.each([
  ['English', 'all-mpnet-base-v2', ENGLISH],
  ['Bengali', 'LaBSE', BENGALI],
  [
    'Bengali with long links',
    'LaBSE',
    BENGALI.map((text) => `${text} https://example.com/${'the-story-of-the-day-'.repeat(40)}`),
  ],
  ['English with some Bengali', 'LaBSE', [...ENGLISH, ...ENGLISH, BENGALI[0]]],
  ['Spanish', 'LaBSE', ['Mi tarjeta todavía no ha llegado', 'El partido se suspendió por la lluvia']],
  ['Indonesian', 'LaBSE', ['Kartu saya belum sampai juga', 'Pertandingan dibatalkan karena hujan deras']],
  [
    'Bengali in Latin letters',
    'LaBSE',
    ['amar card ekhono ashe nai', 'aj saradin brishti hobe, tumi kothay'],
  ],
  ['digits alone', 'LaBSE', ['1', '22']],
])('%s gets %s first, pinned, and a cheaper one after it', async (_, name, texts) => {
  const [best, cheap] = await chooseEncoders(texts);
  expect(best).toMatchObject({ name, reference: expect.stringMatching(/^hf:.+@[\da-f]{40}$/) });
  expect(cheap.layers * cheap.width ** 2).toBeLessThan(best.layers * best.width ** 2);
});
