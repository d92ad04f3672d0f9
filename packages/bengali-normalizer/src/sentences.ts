import { BENGALI, CONSONANTS, NUKTA, VIRAMA } from './letters.js';
import { foldWord } from './fold.js';

/** A line break, or end marks with the quotes and brackets that close after them. */
const CANDIDATE = /[\n\r\u2028\u2029]|[।॥৷\u09E4?!؟۔。？！.|]+(?:[”’»)\]」』]|["'](?!\p{L}))*/gu;
const CERTAIN = /[\n\r\u2028\u2029।॥৷\u09E4؟۔。？！]/;
const LAST_WORD = /[\p{L}\p{M}\u200C\u200D]*$/u;
const ENDS_IN_BENGALI = new RegExp(`[${BENGALI}] ?$`);

/** Initials and most Bengali short forms (ড., মো., লে., ব্রি.) are one letter or one written syllable. */
const ONE_SYLLABLE = new RegExp(`^(?:[${CONSONANTS}]${NUKTA}?${VIRAMA})*\\p{L}\\p{M}*$`, 'u');
const SHORT_FORMS = new Set(
  `এফ এইচ আই এল এম এন কিউ আর এস ইউ ডব্লিউ এক্স ওয়াই জেড মোসা মোছা মোহা মুহা মাও প্রফে অধ্যা অব অ্যাড এড
   ইঞ্জি লেফ ক্যাপ্ট জেনা রহ কিমি সেমি মিমি mr mrs ms dr prof md st lt col gen capt sr jr vs no fig`
    .split(/\s+/)
    .map(foldWord),
);

function endsSentence(text: string, start: number, marks: string, usesDanda: boolean): boolean {
  if (CERTAIN.test(marks)) return true;
  // A few characters either side decide, so the work stays linear.
  const before = text.slice(Math.max(0, start - 16), start);
  const after = text.slice(start + marks.length, start + marks.length + 4);
  const afterBengali = ENDS_IN_BENGALI.test(before);
  if (marks.includes('|')) return afterBengali;
  if (/[?!]/.test(marks)) return afterBengali || /^\s/.test(after);
  if (!/^\s+(?![\s\p{Ll}])/u.test(after) || (usesDanda && /[\u0980-\u09FF]$/.test(before))) return false;
  const word = foldWord(LAST_WORD.exec(before)![0]);
  return !ONE_SYLLABLE.test(word) && !SHORT_FORMS.has(word);
}

/**
 * Splits at a danda (also typed as ৷ or |), a question or exclamation mark, a line break, or a full stop
 * that closes no short form. The sentences are trimmed and otherwise unchanged.
 */
export function splitSentences(text: string): string[] {
  // A writer who ends sentences with a danda uses the full stop for other things.
  const usesDanda = /[।৷]/.test(text);
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: marks, index } of text.matchAll(CANDIDATE)) {
    if (!endsSentence(text, index, marks, usesDanda)) continue;
    sentences.push(text.slice(start, index + marks.length));
    start = index + marks.length;
  }
  sentences.push(text.slice(start));
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}
