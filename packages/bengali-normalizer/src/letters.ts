// The Bengali block by role, as the insides of regular-expression classes. Text is in NFC, which writes
// ড় ঢ় য় as a consonant and a nukta.

/** With the Assamese ৰ and ৱ. */
export const CONSONANTS = '\u0995-\u09A8\u09AA-\u09B0\u09B2\u09B6-\u09B9\u09F0\u09F1';
export const VOWELS = '\u0985-\u098C\u098F\u0990\u0993\u0994\u09E0\u09E1';
export const VOWEL_SIGNS = '\u09BE-\u09C4\u09C7\u09C8\u09CB\u09CC\u09D7\u09E2\u09E3';
/** Candrabindu, anusvara and visarga, which close a syllable. */
export const FINALS = '\u0981-\u0983';
export const NUKTA = '\u09BC';
export const VIRAMA = '\u09CD';
export const ZWJ = '\u200D';
export const JOINERS = '\u200C\u200D';
/** Every letter and mark, but no digit or symbol. */
export const BENGALI = '\u0980-\u09E3\u09F0\u09F1\u09FC\u09FE';
/** The consonants that join a ত before them. Before any other, it is written ৎ. */
export const JOINS_TA = 'তথনবমযর';
