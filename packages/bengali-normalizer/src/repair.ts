import { BENGALI, JOINERS } from './letters.js';
import { judge, Verdict } from './plain-words.js';
import { respell } from './spelling.js';

/** Soft hyphen, direction marks, word joiner and byte order mark: layout, never spelling. */
export const INVISIBLE = /[\u00AD\u061C\u200E\u200F\u202A-\u202E\u2060\u2066-\u2069\uFEFF]/g;
export const ODD_SPACE = /[\u00A0\u2000-\u200A\u202F\u205F]/g;
/** A currency mark and an unassigned code point that fonts draw as a danda. */
export const FALSE_DANDA = /[\u09F7\u09E4]/g;
/** No language stacks more than 30 marks (UAX #15), and NFC takes quadratic time to sort a pile of them. */
export const PILED_MARKS = /(?<!\p{M})(\p{M}{30})\p{M}+/gu;
export const BENGALI_RUN = new RegExp(`[${BENGALI}${JOINERS}\u200B]+`, 'g');
export const HAS_BENGALI = new RegExp(`[${BENGALI}]`);

function repairRun(run: string): string {
  return judge(run) === Verdict.Bengali || !HAS_BENGALI.test(run) ? run : respell(run);
}

/**
 * Gives each Bengali word one encoding, in NFC, and drops invisible layout characters. Letter case,
 * punctuation and the joiners of other scripts and of emoji stay. Repairing twice changes nothing.
 */
export function repair(text: string): string {
  let mended = text.replace(INVISIBLE, '').replace(ODD_SPACE, ' ').replace(FALSE_DANDA, '।');
  for (let before = ''; mended !== before;) {
    before = mended;
    if (mended.length > 30) mended = mended.replace(PILED_MARKS, '$1');
    mended = mended.normalize('NFC').replace(BENGALI_RUN, repairRun);
  }
  return mended;
}
