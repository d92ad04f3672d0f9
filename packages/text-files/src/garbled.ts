// Text that a program opened in the wrong encoding and saved again. It is valid Unicode, so decoding cannot see it.
import { InputError, note, type RunControl } from '@covtinet/core';

/** The start of a text is enough to judge it by. */
const JUDGED_LENGTH = 200;
/** After the first texts, a sample tells the share as well. Judging all would double the time of reading. */
const FIRST_JUDGED = 200;
const STRIDE = 37;
/** Scraped data has the odd garbled text. More than this share is the file's fault. */
const MOST_GARBLED = 0.1;

/** Matches the bytes of one UTF-8 character, each read as a character of these encodings. */
function misreadPattern(...encodings: string[]): string {
  const range = (from: number, to: number): string => {
    const bytes = Buffer.from(Array.from({ length: to - from + 1 }, (_, index) => from + index));
    const read = encodings.map((name) => new TextDecoder(name).decode(bytes));
    return `[${read.join('')}]`;
  };
  // Latin-1 reads the bytes from 80 to 9F as control characters.
  const tail = `(?:${range(0x80, 0xbf)}|[\\x80-\\x9f])`;
  return `${range(0xc2, 0xdf)}${tail}|${range(0xe0, 0xef)}${tail}{2}|${range(0xf0, 0xf4)}${tail}{3}`;
}

const MISREAD = new RegExp(`${misreadPattern('windows-1252')}|${misreadPattern('macintosh')}`, 'g');
/** Accents, curly quotes and emoji in text that is otherwise ASCII. */
const MISREAD_MARK = /Ã[\xa0-\xbf]|â€|ðŸ/;
/** What is left of other scripts after saving in an encoding that lacks them. */
const isQuestionMarks = (text: string): boolean => /^[ -@\s]*$/.test(text) && text.split(/\?{2,}/).length > 3;

type Damage = 'misread' | 'lost';

const CAUSES: Record<Damage, { problem: string; remedy: string }> = {
  misread: {
    problem: 'is mojibake: UTF-8 that was opened in an older encoding, such as windows-1252, and saved again',
    remedy: 'Export the original again. In Excel, open it through Data > From Text/CSV, as UTF-8.',
  },
  lost: {
    problem: 'has question marks for its letters, as it was saved in an encoding that lacks them',
    remedy: 'Export the original again, as xlsx or "CSV UTF-8".',
  },
};

function damageOf(start: string): Damage | undefined {
  const found = start.match(MISREAD);
  if (found && found.length >= 3 && 2 * found.join('').length > start.replaceAll(' ', '').length)
    return 'misread';
  return isQuestionMarks(start) ? 'lost' : undefined;
}

/** Makes the check for one file, to be given its texts chunk by chunk. Light damage is noted once. */
export function garbleCheck(
  file: string,
  control: RunControl,
): (texts: readonly string[], lineOf: (index: number) => number | undefined) => void {
  let count = 0;
  let seen = 0;
  let garbled = 0;
  let marked = 0;
  let isNoted = false;
  return (texts, lineOf) => {
    let first: { index: number; damage: Damage } | undefined;
    texts.forEach((text, index) => {
      if (text === '' || (++count > FIRST_JUDGED && count % STRIDE > 0)) return;
      seen++;
      const start = text.slice(0, JUDGED_LENGTH);
      const damage = damageOf(start);
      if (damage) garbled++;
      if (damage) first ??= { index, damage };
      if (damage || MISREAD_MARK.test(start)) marked++;
    });
    if (first && garbled > MOST_GARBLED * seen) {
      const { problem, remedy } = CAUSES[first.damage];
      const shown = JSON.stringify(`${texts[first.index].slice(0, 20)}…`);
      throw new InputError('bad-file', `The text ${shown} ${problem}.`, {
        file,
        line: lineOf(first.index),
        remedy,
      });
    }
    if (isNoted || (!first && marked <= MOST_GARBLED * seen)) return;
    isNoted = true;
    note(control, `${file}: some texts have garbled characters, from being saved in the wrong encoding.`);
  };
}
