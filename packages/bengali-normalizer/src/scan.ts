// The fast form of `findWords`: one pass that cuts a text into runs at spaces and punctuation, takes plain
// words as they stand, and sends only the other runs through the rules, remembering the answers.
import type { Edition } from './edition.js';
import { BENGALI } from './letters.js';
import { NEXT, START, symbolOf, Verdict, VERDICTS } from './plain-words.js';
import { findWords } from './words.js';

/** Longer runs are cut, which bounds the work on a text without spaces. */
const LONGEST_RUN = 1000;
const LONGEST_REMEMBERED = 40;
const MOST_REMEMBERED = 1 << 16;

const UNKNOWN = 0;
const BENGALI_LETTER = 1;
const OTHER = 2;
/** Part of a word in `don't` and `3.14`, a break elsewhere. */
const LINK = 3;
const BREAK = 4;

const IS_BENGALI = new RegExp(`[${BENGALI}]`);
export const IS_LINK = /[.,:'’]/;
export const IS_BREAK = /(?!\uFEFF)[\s\0-\x1F"&()+\-/;<=>@[-`{-~।॥৷‘“”–—…、。，]/; // eslint-disable-line no-control-regex

/** The role of each UTF-16 code unit, filled in as units are met. */
const roles = new Uint8Array(1 << 16);

function learnRole(code: number): number {
  const character = String.fromCharCode(code);
  if (IS_BENGALI.test(character)) return (roles[code] = BENGALI_LETTER);
  if (IS_LINK.test(character)) return (roles[code] = LINK);
  return (roles[code] = IS_BREAK.test(character) ? BREAK : OTHER);
}

function roleOf(code: number): number {
  const role = roles[code];
  return role === UNKNOWN ? learnRole(code) : role;
}

function links(text: string, at: number): boolean {
  if (at === 0 || at + 1 === text.length) return false;
  return roleOf(text.charCodeAt(at - 1)) === OTHER && roleOf(text.charCodeAt(at + 1)) === OTHER;
}

const REMEMBERED: Record<Edition, Map<string, string[]>> = { 1: new Map(), 2: new Map() };

function wordsOfRun(run: string, edition: Edition): string[] {
  if (run.length > LONGEST_REMEMBERED) return findWords(run, edition);
  const remembered = REMEMBERED[edition];
  let words = remembered.get(run);
  if (!words) {
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    // A copy, because a slice would keep its whole text alive.
    const copy = ` ${run}`.slice(1);
    remembered.set(copy, (words = findWords(copy, edition)));
  }
  return words;
}

let graphemes: Intl.Segmenter | undefined;

/** Where to cut an overlong run so that no letter loses its marks and no emoji is parted. */
function gentleCut(text: string, start: number): number {
  graphemes ??= new Intl.Segmenter('en');
  const run = text.slice(start, start + LONGEST_RUN + 2);
  const whole = run.codePointAt(LONGEST_RUN - 1)! > 0xffff ? LONGEST_RUN - 1 : LONGEST_RUN;
  return start + (graphemes.segment(run).containing(LONGEST_RUN)!.index || whole);
}

export function scanWords(
  text: string,
  edition: Edition,
  bengaliOnly: boolean,
  maxWords: number,
  stopWords: ReadonlySet<string> | undefined,
): string[] {
  const words: string[] = [];
  for (let at = 0; at < text.length && words.length < maxWords;) {
    const start = at;
    const limit = Math.min(text.length, start + LONGEST_RUN);
    let state = START;
    for (; at < limit; at++) {
      const code = text.charCodeAt(at);
      const next = NEXT[(state << 8) | symbolOf(code)];
      if (next === 0) {
        const role = roleOf(code);
        if (role === BREAK || (role === LINK && !links(text, at))) break;
      }
      state = next;
    }
    let verdict: Verdict = VERDICTS[state];
    let end = at;
    if (at === limit && at < text.length) {
      end = at = gentleCut(text, start);
      verdict = Verdict.Slow;
    } else at++;
    if (end === start || (bengaliOnly && verdict >= Verdict.Other)) continue;

    let word = text.slice(start, end);
    if (verdict === Verdict.Slow) {
      for (const part of wordsOfRun(word, edition)) {
        if (bengaliOnly && roleOf(part.charCodeAt(0)) !== BENGALI_LETTER) continue;
        if (words.length < maxWords && !stopWords?.has(part)) words.push(part);
      }
      continue;
    }
    if (verdict === Verdict.BengaliComposed) word = word.normalize('NFC');
    else if (verdict === Verdict.OtherCapitals) word = word.toLowerCase();
    if (!stopWords?.has(word)) words.push(word);
  }
  return words;
}
