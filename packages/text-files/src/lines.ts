import { InputError } from '@covtinet/core';
import { countBreaks, decode, type DecodeOptions } from './decode.js';

/** The most characters in one row. */
export const LONGEST_ROW = 1 << 25;
/** A corpus may be one endless line, which is then passed on in parts of about this many characters. */
const LONGEST_DOCUMENT = 1 << 20;

export interface LineOptions extends DecodeOptions {
  splitLongLines?: boolean;
}

/** Old Mac files end lines with a lone CR. A stray CR among LFs is only text. */
function endsLinesWithCr(text: string): boolean {
  const returns = text.split('\r').length - 1;
  return !text.includes('\r\n') && returns > countBreaks(text);
}

/** The text in blocks of whole lines. Every block ends with LF, and comes as soon as it is complete. */
export async function* readBlocks(
  bytes: AsyncIterable<Buffer>,
  file: string,
  options: LineOptions,
): AsyncGenerator<string> {
  let rest = '';
  let macintosh: boolean | undefined;
  for await (let text of decode(bytes, file, options)) {
    if (macintosh === undefined && /\n|\r./s.test(text)) {
      [text, rest] = [rest + text, ''];
      macintosh = endsLinesWithCr(text);
    }
    if (macintosh) text = text.replaceAll('\r', '\n');
    let end = text.lastIndexOf('\n') + 1;
    if (end > 0) yield rest + text.slice(0, end);
    else if (options.splitLongLines && rest.length > LONGEST_DOCUMENT && (end = text.lastIndexOf(' ') + 1)) {
      yield `${rest}${text.slice(0, end - 1)}\n`;
    }
    rest = end > 0 ? text.slice(end) : rest + text;
    if (rest.length > LONGEST_ROW) {
      throw new InputError(
        'too-large',
        `A line is longer than ${LONGEST_ROW.toLocaleString('en')} characters.`,
        {
          file,
          remedy: 'Put each text on a line of its own.',
        },
      );
    }
  }
  if (rest !== '') yield `${rest}\n`;
}

export function splitLines(block: string): string[] {
  const lines = block.split('\n');
  lines.pop();
  return block.includes('\r') ? lines.map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line)) : lines;
}
