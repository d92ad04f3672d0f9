import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { bengaliStopWords, normalize, PRESETS, repair, tokenize } from './index.js';
import { findWords } from './words.js';

test.each([
  ['ক্ষুদ্র শিল্পীরা, স্বাস্থ্য।কর্মী', 'ক্ষুদ্র শিল্পীরা স্বাস্থ্য কর্মী'],
  ['করোনাCOVID-19😷টিকা১০টি 2ডোজ', 'করোনা covid 19 😷 টিকা ১০ টি 2 ডোজ'],
  ['র\u200C্যাবের', 'র\u200D্যাবের'],
  ['👨‍👩‍👧👍🏽🇧🇩🇮🇳1️⃣❤️‼️', '👨‍👩‍👧 👍🏽 🇧🇩 🇮🇳 1️⃣ ❤️ ‼️'],
  ['Don’t pay $1,200.50 (12%) for H1N1!!!', "don't pay $ 1,200.50 12 % for h1n1 !"],
  ['৳১,৫০০.৭৫, সকাল ১০:৩০.', '৳ ১,৫০০.৭৫ সকাল ১০:৩০'],
  ['Cafe\u0301 ÜBER Привет ΟΔΟΣ', 'café über привет οδος'],
  ['हिन्दी में। தமிழ் مَرْحَبًا 한국어', 'हिन्दी में தமிழ் مَرْحَبًا 한국어'],
  ['می\u200Cخواهم ශ්\u200Dරී അവന്\u200D', 'می\u200Cخواهم ශ්\u200Dරී അവന്\u200D'],
  ['我喜欢学习中文。', '我 喜欢 学习 中文'],
  ['東京でコーヒーを３杯', '東京 で コーヒー を 3 杯'],
  ['ฉันรักภาษาไทย', 'ฉัน รัก ภาษา ไทย'],
  ['F*ck that s**t, মা**র f*** sh***! মা**', 'f*ck that s**t মা**র f*** sh*** ! মা**'],
  ['**bold** *sigh* ***big news*** price* 2*3 **I**', 'bold sigh big news price 2 3 i'],
  ['शक्\u200Dति शक्\u200Cति शक्ति ಸಾಫ್ಟ್\u200Cವೇರ್', 'शक्ति शक्ति शक्ति ಸಾಫ್ಟ್ವೇರ್'],
  ['दर्\u200Dया दर्या', 'दर्\u200Dया दर्या'],
  [' \t…—\n', ''],
])('standard: %s', (text, tokens) => {
  expect(normalize(text)).toBe(tokens);
});

test('the other presets keep the first rules for a word', () => {
  const text = 'f*ck মা**র शक्\u200Dति';
  expect(normalize(text, { preset: 'standard-v1' })).toBe('f ck মা র शक्\u200Dति');
  expect(normalize(text, { preset: 'bclean' })).toBe('মা র');
});

test('bclean keeps only Bengali words', () => {
  const text = '<b>দেশে</b> ১২০ জন,COVID-19রোগী😷। #টিকা https://example.org/a';
  expect(tokenize(text, { preset: 'bclean' })).toEqual(['দেশে', 'জন', 'রোগী', 'টিকা']);
});

test('none only splits', () => {
  expect(tokenize(' A,b\tবা\u09DCি!\n', { preset: 'none' })).toEqual(['A,b', 'বা\u09DCি!']);
});

test('stop words match in either encoding, and negations stay', () => {
  expect(normalize('আমি টিকা নি\u09DFে ভীত নয\u09BC এবং যাব না', { stopWords: true })).toBe(
    'টিকা ভীত নয\u09BC যাব না',
  );
  expect(tokenize('The cat না', { stopWords: ['THE'] })).toEqual(['cat', 'না']);
  expect(normalize('যাব না', { stopWords: bengaliStopWords({ negations: true }) })).toBe('যাব');
});

test('an unknown preset or a text that is no string is refused', () => {
  expect(() => tokenize('a', { preset: 'clean' as never })).toThrow('standard, bclean, none');
  expect(() => tokenize(7 as never)).toThrow('must be a string');
});

const pieces = (characters: string) => fc.constantFrom(...characters);
const bengali = pieces(
  'কতরযবডহসঅআএৎ\u09DF\u09BE\u09BF\u09C1\u09C3\u09C7\u09CB\u09D7\u0981\u0982\u0983\u09BC\u09CD\u09CD\u200C\u200D',
);
const others = pieces(
  " \n.,:'’-#**!र।৷১1aZİé\u0301\u0307\u200B\u200D\u00AD\uFE0F\u20E3😷🏽🇧क\u094Dم中文ที่ｶﾞ𝐀",
);
const text = fc.oneof(
  fc.string({ unit: bengali, maxLength: 12, size: 'max' }),
  fc.string({ unit: fc.oneof(bengali, others), maxLength: 24, size: 'max' }),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: 'grapheme' }),
);
const runs = { numRuns: Number(process.env.COVTINET_TEST_RUNS ?? 1500) };

test('repairing twice changes nothing, and gives NFC', async () => {
  await fc.assert(
    fc.property(text, (input) => {
      const once = repair(input);
      return repair(once) === once && once.normalize('NFC') === once;
    }),
    runs,
  );
});

test('normalising twice changes nothing', async () => {
  await fc.assert(
    fc.property(text, fc.constantFrom(...PRESETS), (input, preset) => {
      const once = normalize(input, { preset });
      return normalize(once, { preset }) === once;
    }),
    runs,
  );
});

test('the fast scan finds the words of the plain definition', async () => {
  const word = fc.oneof(
    fc.string({ unit: bengali, maxLength: 6 }).map((rest) => `ক${rest}`),
    fc.constantFrom('a', 'Zb', '12', '৩৪', 'É', '😷', '中文', '!', '%'),
  );
  const joined = fc
    .array(fc.tuple(word, fc.constantFrom('', ' ', '**', '***', ..."*.,:'’-।\n")))
    .map((all) => all.flat().join(''));
  await fc.assert(
    fc.property(joined, (input) => tokenize(input).join(' ') === findWords(input).join(' ')),
    runs,
  );
});

test('maxWords gives the first words', async () => {
  await fc.assert(
    fc.property(text, fc.constantFrom(...PRESETS), fc.nat(5), (input, preset, maxWords) => {
      expect(tokenize(input, { preset, maxWords })).toEqual(tokenize(input, { preset }).slice(0, maxWords));
    }),
  );
});

test('long runs without spaces lose nothing', () => {
  for (const unit of ['ক্ষি', '👨‍👩‍👧', 'a', '学习']) {
    expect(tokenize(unit.repeat(1500)).join('')).toBe(unit.repeat(1500));
  }
  expect(new Set(tokenize(`a${'🇧🇩'.repeat(1500)}`))).toEqual(new Set(['a', '🇧🇩']));
  expect(repair(`a${'\u0316\u0301'.repeat(100_000)}`)).toHaveLength(30);
});
