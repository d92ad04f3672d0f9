import { expect, test } from '@jest/globals';
import { foldText, foldWord } from './fold.js';
import { judge, Verdict } from './plain-words.js';
import { repair } from './repair.js';
import { respell } from './spelling.js';

// Broken forms are written with escapes, so that no editor mends them.
test.each([
  ['ড় as one code point', 'বা\u09DCি', 'বাড\u09BCি'],
  ['য় as one code point', 'সম\u09DF', 'সময\u09BC'],
  ['ো as two signs', 'ল\u09C7\u09BEক', 'ল\u09CBক'],
  ['ো as two signs, the wrong way round', 'ল\u09BE\u09C7ক', 'ল\u09CBক'],
  ['ো on both sides of its consonant', '\u09C7ল\u09BEক', 'ল\u09CBক'],
  ['a candrabindu between the halves of ো', 'খ\u09C7\u0981\u09BEজ', 'খ\u09CB\u0981জ'],
  ['a candrabindu before its vowel', 'চ\u0981\u09BEদ', 'চাঁদ'],
  ['a candrabindu before a ya-phala', 'হ\u0981\u09CDযা', 'হ্যাঁ'],
  ['a vowel before a ya-phala', 'মৃত\u09C1\u09CDয', 'মৃত্যু'],
  ['a ZWNJ in র‍্য', 'র\u200C\u09CDযাব', 'র\u200D\u09CDযাব'],
  ['a ZWJ after the virama of র‍্য', 'র\u09CD\u200Dযালি', 'র\u200D\u09CDযালি'],
  ['the old ৎ, also before a letter that ত joins', 'জ্যোত\u09CD\u200Dনা হঠাত\u09CD\u200D', 'জ্যোৎনা হঠাৎ'],
  ['ত and a virama for ৎ', 'চিকিত\u09CDসা', 'চিকিৎসা'],
  ['a vowel on ৎ', 'জগৎ\u09C7', 'জগতে'],
  ['stray joiners and invisible marks', '\uFEFFক\u200Cরে\u200Bছে\u200D ভা\u00ADলো', 'করেছে ভালো'],
  ['অ and a sign for আ', 'অ\u09BEকাশ', 'আকাশ'],
  ['এ for ত্র', 'মাএ\u09BE', 'মাত্রা'],
  ['a sign after a first এ', 'এ\u09C7সেছে', 'এসেছে'],
  ['হৃ for হ্র', 'হৃ\u09BEস', 'হ্রাস'],
  ['ব and a nukta for র', 'ঘব\u09BC', 'ঘর'],
  ['a late nukta', 'মেয\u09C7\u09BC', 'মেয\u09BCে'],
  ['doubled signs', 'কিন্তু\u09C1 বাং\u0982লা', 'কিন্তু বাংলা'],
  ['a doubled phala', 'প্র\u09CDরথম', 'প্রথম'],
  ['a sign with no letter', '\u09BFদন', 'দন'],
  ['a visarga for a colon', '১০\u0983৩০', '১০:৩০'],
  ['a currency mark for a danda', 'শেষ\u09F7', 'শেষ।'],
])('repairs %s', (_, broken, sound) => {
  expect(repair(broken)).toBe(sound);
});

test.each([
  ...'ভর্ৎসনা নৈর্ঋত র\u200D্যাব কার্য অ্যাম্বুলেন্স এ্যাপ বাহ্ কর্ম্ম তত্ত্ব উজ্জ্বল আকাঙ্ক্ষা দুঃখ আত্মা হৃদয'.split(' '),
  'অসমীযা ৰাজ্যৰ ৱেব',
  'می\u200Cخواهم',
  'ශ්\u200Dරී',
  'അവന്\u200D',
  'क्\u200Dष',
  '👩🏽\u200D⚕️',
  'Ça va, “Señor”?',
])('leaves %s alone', (text) => {
  expect(repair(text)).toBe(text);
});

test('the rules change no word that the automaton lets past them', () => {
  const alphabet = [...'কতরযবহডঅআএঋৎaZ1১\u09DF\u09BE\u09C1\u09C3\u09C7\u0981\u0982\u0983\u09BC\u09CD'];
  const wrong: string[] = [];
  let words = [''];
  let checked = 0;
  for (let length = 1; length <= 4; length++) {
    words = words.flatMap((word) => alphabet.map((letter) => word + letter));
    // A plain word's every prefix is plain, or ends in a virama.
    words = words.filter((word) => judge(word) !== Verdict.Slow || word.endsWith('\u09CD'));
    for (const word of words.filter((word) => judge(word) !== Verdict.Slow)) {
      const folded = foldWord(word);
      if (respell(folded) !== folded || foldText(word) !== folded) wrong.push(word);
      checked++;
    }
  }
  expect(wrong).toEqual([]);
  expect(checked).toBeGreaterThan(50_000);
});

test('foldWord gives outside spellings the form of our tokens', () => {
  expect(['বা\u09DCি', 'COVID', 'İzmir', '𝐁𝐨𝐥𝐝', 'Don’t', 'New_York', 'Ⓜ'].map(foldWord)).toEqual([
    'বাড\u09BCি',
    'covid',
    'izmir',
    'bold',
    "don't",
    'new_york',
    'Ⓜ',
  ]);
});
