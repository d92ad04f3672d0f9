import { CONSONANTS, FINALS, JOINERS, JOINS_TA, NUKTA, VIRAMA, VOWELS, VOWEL_SIGNS, ZWJ } from './letters.js';

const CONSONANT = `[${CONSONANTS}]`;
const SIGN = `[${VOWEL_SIGNS}]`;
const [AA, U, E, O, AU, AU_MARK] = '\u09BE\u09C1\u09C7\u09CB\u09CC\u09D7';
const [CANDRABINDU, ANUSVARA, VISARGA] = '\u0981\u0982\u0983';

/** Each row is a key sequence that no Bengali word has, and what was meant. Order matters. */
export const RULES = (
  [
    // Joiners spell two things: ৎ from before Unicode 4.1, and the ya-phala of র‍্যাব.
    [`ত${VIRAMA}${ZWJ}`, 'ৎ'],
    [`র[${JOINERS}]+${VIRAMA}য|^র${VIRAMA}${ZWJ}য`, `র${ZWJ}${VIRAMA}য`],
    [`\u200B|\u200C|(?<!র)${ZWJ}|${ZWJ}(?!${VIRAMA}য)`, ''],

    // A two-part vowel typed as it is drawn, on both sides of its consonant; then marks with no letter.
    [`^${E}(${CONSONANT})([${AA}${AU_MARK}])`, `$1${E}$2`],
    [`^${VISARGA}`, ':'],
    [`(^|:)[${VOWEL_SIGNS}${FINALS}${NUKTA}${VIRAMA}]+`, '$1'],

    // Only ড, ঢ and য take a nukta, directly.
    [`([ডঢয])([${VOWEL_SIGNS}${FINALS}]+)${NUKTA}`, `$1${NUKTA}$2`],
    [`ব${NUKTA}`, 'র'],
    [`(?<![ডঢয])${NUKTA}|(?<=${VIRAMA}য)${NUKTA}`, ''],

    // Look-alikes.
    [`অ${AA}`, 'আ'],
    [`আ(?=${VIRAMA}য${AA})`, 'অ'],
    [`(?<!^)এ(?=${SIGN})|এ(?=${SIGN})(?!${E})`, 'ত্র'],
    ['\u09C4', '\u09C3'],
    [`হৃ(?=[${AA}\u09C0])`, 'হ্র'],
    [`${AA}${E}|${E}${O}`, O],
    [`${E}${AU}`, AU],

    // ৎ carries no vowel.
    [`(${CONSONANT})${VIRAMA}?ৎ${U}`, `$1${U}ৎ`],
    [`ৎ(?=${SIGN})`, 'ত'],

    // A syllable runs: consonants, one vowel sign, candrabindu, anusvara or visarga.
    [`(?<=${CONSONANT})(${CANDRABINDU}|${U}(?!${VIRAMA}য${SIGN}))(${VIRAMA}য)(?!${NUKTA})`, '$2$1'],
    [`([${CANDRABINDU}${ANUSVARA}])(${SIGN}+)`, '$2$1'],
    [`${ANUSVARA}${CANDRABINDU}`, `${CANDRABINDU}${ANUSVARA}`],
    [`(?<!${E}(?=[${AA}${AU_MARK}]))(?<=[${VOWELS}${VOWEL_SIGNS}${VISARGA}])${SIGN}+`, ''],
    [`([${FINALS}${VIRAMA}])\\1+`, '$1'],

    // A virama follows a consonant, or starts the ya-phala of অ্যা and এ্যা. It may end a word, as in বাহ্.
    [`(?<![${CONSONANTS}${NUKTA}${ZWJ}অএ])${VIRAMA}|(?<=[অএ])${VIRAMA}(?!য)`, ''],
    [`${VIRAMA}(?=[${VOWEL_SIGNS}${FINALS}])`, ''],
    [`(?<![^র]${VIRAMA})ত${VIRAMA}(?![${JOINS_TA}])`, 'ৎ'],
    // Only র joins ৎ or a vowel, as in ভর্ৎসনা and নৈর্ঋত.
    [`(?<!র(?=${VIRAMA}[ৎঋ]))${VIRAMA}(?=[${VOWELS}ৎ])`, ''],
    // Older spelling doubles a consonant after র, as in কর্ম্ম.
    [`(?<!র)(${VIRAMA}${CONSONANT})\\1+`, '$1'],
  ] as const
).map(([pattern, replacement]) => [new RegExp(pattern, 'g'), replacement] as const);

/** One round of repairs to a run of Bengali letters, marks and joiners in NFC. One may uncover another. */
export function respell(word: string): string {
  let mended = word;
  for (const [pattern, replacement] of RULES) mended = mended.replace(pattern, replacement);
  return mended;
}
