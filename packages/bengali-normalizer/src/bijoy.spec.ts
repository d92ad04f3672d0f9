import { expect, test } from '@jest/globals';
import { looksLikeBijoy } from './bijoy.js';

test.each([
  'Avgvi †mvbvi evsjv, Avwg †Zvgvq fvjevwm|',
  '†`‡k K‡ivbv msµgY evo‡Q',
  'Avwg evsjvq Mvb MvB',
  'XvKv wek¦we`¨vjq',
])('%s is Bijoy', (text) => {
  expect(looksLikeBijoy(text)).toBe(true);
});

test.each([
  'ami tomake valobashi, tumi kemon acho vai',
  'khub valo laglo, ovinondon vaiya',
  'আমার সোনার বাংলা',
  'We have obviously never viewed TV via www.example.org',
  'wow https://t.co/KvwZbv @bvKwg #XvKv',
  'Jeg ved ikke hvad han hedder, eller hvor han bor',
  'Včera večer jsme v Brně viděli dva nové filmy',
  'Smith† and Jones‡ © 2020',
  '',
])('%s is not', (text) => {
  expect(looksLikeBijoy(text)).toBe(false);
});
