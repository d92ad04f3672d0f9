// A finite automaton that knows the words which need no repair, or only a trivial one, which most words are.
// It may refuse a sound word, which then takes the slow path; a spec checks that it accepts no other.
import { JOINS_TA, NUKTA, VIRAMA } from './letters.js';

/** What is left to do with a word that ends in a given state. */
export enum Verdict {
  Slow,
  Bengali,
  /** Sound, but with ড় ঢ় য় as one code point. */
  BengaliComposed,
  Other,
  OtherCapitals,
}

type Moves = Record<string, string>;

const range = (first: string, last: string): string =>
  Array.from({ length: last.charCodeAt(0) - first.charCodeAt(0) + 1 }, (_, offset) =>
    String.fromCharCode(first.charCodeAt(0) + offset),
  ).join('');

const CONSONANTS = `${range('ক', 'ন')}${range('প', 'র')}ল${range('শ', 'হ')}`;
const COMPOSED = '\u09DC\u09DD\u09DF';
const SIGNS = '\u09BE\u09BF\u09C0\u09C1\u09C2\u09C3\u09C7\u09C8\u09CB\u09CC';

const opening: Moves = {
  [CONSONANTS]: 'consonant',
  ত: 'ta',
  ডঢয: 'dottable',
  [COMPOSED]: 'joined',
  অআইঈউঊঋএঐওঔ: 'vowel',
  ৎ: 'closed',
};
const closing: Moves = { ...opening, '\u0981\u0982\u0983': 'closed' };
const joined: Moves = { ...closing, [SIGNS]: 'vowel' };

/** State → characters → next state. Within a state, a later entry overrides an earlier one. */
const BENGALI_STATES: Record<string, Moves> = {
  consonant: { ...joined, [VIRAMA]: 'virama' },
  ta: { ...joined, [VIRAMA]: 'taVirama' },
  dottable: { ...joined, [VIRAMA]: 'virama', [NUKTA]: 'joined' },
  virama: { [CONSONANTS]: 'joined' },
  taVirama: { [JOINS_TA]: 'joined' },
  joined,
  vowel: closing,
  closed: opening,
};

const [LOWER, UPPER, DIGITS] = [range('a', 'z') + range('0', '9'), range('A', 'Z'), range('০', '৯')];

const STATES: [name: string, moves: Moves, verdict: Verdict][] = [
  ['refused', {}, Verdict.Slow],
  ['start', { ...opening, [LOWER]: 'lower', [UPPER]: 'upper', [DIGITS]: 'digits' }, Verdict.Slow],
  ['lower', { [LOWER]: 'lower', [UPPER]: 'upper' }, Verdict.Other],
  ['upper', { [LOWER + UPPER]: 'upper' }, Verdict.OtherCapitals],
  ['digits', { [DIGITS]: 'digits' }, Verdict.Other],
];
// Each Bengali state has a twin, marked *, for words in which a composed letter has been seen.
for (const [name, moves] of Object.entries(BENGALI_STATES)) {
  const open = name === 'virama' || name === 'taVirama';
  STATES.push([name, moves, open ? Verdict.Slow : Verdict.Bengali]);
  STATES.push([`${name}*`, moves, open ? Verdict.Slow : Verdict.BengaliComposed]);
}

/** The automaton reads ASCII as 0-127 and the Bengali block as 128-255. */
export function symbolOf(code: number): number {
  if (code < 0x80) return code;
  return code >> 7 === 0x980 >> 7 ? code - 0x900 : 0;
}

export const START = 1;
export const VERDICTS = Uint8Array.from(STATES, ([, , verdict]) => verdict);
/** The next state is at `state << 8 | symbol`. */
export const NEXT = new Uint8Array(STATES.length << 8);

const numbers = new Map(STATES.map(([name], number) => [name, number]));
STATES.forEach(([name, moves], state) => {
  for (const [characters, target] of Object.entries(moves)) {
    const twin = name.endsWith('*') || characters === COMPOSED ? '*' : '';
    for (const character of characters) {
      NEXT[(state << 8) | symbolOf(character.charCodeAt(0))] = numbers.get(target + twin)!;
    }
  }
});

export function judge(word: string): Verdict {
  let state = START;
  for (let at = 0; at < word.length; at++) state = NEXT[(state << 8) | symbolOf(word.charCodeAt(at))];
  return VERDICTS[state];
}
