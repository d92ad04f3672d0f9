import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { countLexicon, normalizeTweet, strictTweetWords } from './index.js';

test.each([
  ['Masks &amp; gloves &lt;3\n\n now', 'Masks & gloves <3 now'],
  ['See https://t.co/x1?a=b, or www.who.int. HTTPURL', 'See URL, or URL. URL'],
  ['@Ann_1 write to a@b.org', '@USER write to a@b.org'],
  ['Stay home😷👍🏽', 'Stay home :face_with_medical_mask: :thumbs_up:'],
  ['👩‍⚕️ 🇧🇩 ❤ 1️⃣ 12', ':woman_health_worker: :flag_bangladesh: :red_heart: :keycap_1: 12'],
  ['R&D in copy&notes', 'R&D in copy&notes'],
  ['র‍্যাব করোনা', 'র‍্যাব করোনা'],
])('%j becomes %j', (tweet, expected) => expect(normalizeTweet(tweet)).toBe(expected));

test('the mark of a link is a choice, and stays text', () => {
  expect(normalizeTweet('http://a.b/c', { link: 'HTTPURL' })).toBe('HTTPURL');
  expect(normalizeTweet('http://a.b/c', { link: '$&' })).toBe('$&');
});

test.each([
  ['RT @bob: I can’t be sooooo HAPPY!!! #StayHome 2020 http://x.co/1', 'not soo happy stayhome'],
  ["This isn't good, I won't go and never dont", 'not good will not go never not'],
])('strictly, %j becomes %j', (tweet, expected) => expect(strictTweetWords(tweet).join(' ')).toBe(expected));

test('strict words are lower-case letters, and strict cleaning twice changes nothing', async () => {
  const parts = fc.constantFrom('Good', "can't", ' ', '#', '@a', '9', '😷', '&amp;', 'ooo', '!', 'the');
  const tweet = fc.array(parts).map((list) => list.join(' '));
  await fc.assert(
    fc.property(tweet, (text) => {
      const words = strictTweetWords(text);
      expect(words.join('')).toMatch(/^[a-z']*$/);
      expect(strictTweetWords(words.join(' '))).toEqual(words);
    }),
  );
});

test('any text comes out on one line, trimmed', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(normalizeTweet(text)).not.toMatch(/^\s|\s$|\s\s|[^\S ]/);
    }),
  );
});

test('lexicon counts keep words, emoticons, hashtags and slang apart', () => {
  expect(
    countLexicon('Great news lol gr8 :) 😭 😷 🦠 but awful, awful #BestDay #hate #covid smh constructor'),
  ).toEqual({
    positiveWords: 1,
    negativeWords: 2,
    positiveEmoticons: 1,
    negativeEmoticons: 2,
    neutralEmoticons: 1,
    positiveHashtags: 1,
    negativeHashtags: 1,
    positiveSlang: 2,
    negativeSlang: 1,
  });
});
