import { InputError, note, type RunControl } from '@covtinet/core';
import { isAscii, isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { guessEncoding } from './encoding.js';

export interface DecodeOptions extends RunControl {
  /** Note broken UTF-8 and read on, where one bad character does no harm. */
  lenient?: boolean;
  /** Of bytes that are not UTF-8. By default it is guessed. */
  encoding?: string;
}

const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** The decoder for bytes that are not valid UTF-8, or none if they are UTF-8 with some damage. */
async function legacyDecoder(
  bytes: Buffer,
  file: string,
  options: DecodeOptions,
): Promise<TextDecoder | undefined> {
  const encoding = options.encoding ?? (await guessEncoding(bytes));
  if (encoding === undefined)
    throw new InputError('bad-file', 'This file is not UTF-8, and its encoding cannot be told.', {
      file,
      remedy: 'Save it as UTF-8, or give its `encoding`, such as windows-1252.',
    });
  if (options.encoding === undefined && !encoding.startsWith('utf-'))
    note(
      options,
      `${file} is not UTF-8, and is read as ${encoding}. If that is wrong, give its \`encoding\`.`,
    );
  const decoder = new TextDecoder(encoding);
  return decoder.encoding === 'utf-8' ? undefined : decoder;
}

/** The length of `bytes` without a UTF-8 character that is cut off at its end. */
function wholeLength(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes[bytes.length - back];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return Math.clz32(~byte << 24) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

export function countBreaks(text: string, start = 0, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/**
 * Bytes to text, without a byte order mark. ASCII fits every encoding, so the choice waits for the first
 * other byte, however late it comes.
 */
export async function* decode(
  bytes: AsyncIterable<Buffer>,
  file: string,
  options: DecodeOptions,
): AsyncGenerator<string> {
  let line = 1;
  let sawUtf8 = false;
  let noted = false;
  let started = false;
  let legacy: TextDecoder | undefined;
  const place = (text: string, mark: string): { file: string; line: number } => ({
    file,
    line: line + countBreaks(text, 0, text.indexOf(mark)),
  });

  async function toText(chunk: Buffer): Promise<string> {
    // UTF-16 with no byte order mark may pass for UTF-8, with NULs between its letters.
    if (!started && /^utf-16/i.test(options.encoding ?? '') && chunk.includes(0))
      legacy ??= new TextDecoder(options.encoding);
    if (legacy) return legacy.decode(chunk, { stream: true });
    if (isAscii(chunk)) return chunk.toString('latin1');
    if (isUtf8(chunk)) {
      sawUtf8 = true;
      return UTF8.decode(chunk);
    }
    if (!sawUtf8 && (legacy = await legacyDecoder(chunk, file, options)))
      return legacy.decode(chunk, { stream: true });
    sawUtf8 = true;
    const text = chunk.toString();
    const damage = new InputError('bad-file', 'This file is UTF-8, but this line has a broken character.', {
      ...place(text, '\uFFFD'),
      remedy: options.lenient ? 'Such characters are left out.' : 'Mend the line, or save the file again.',
    });
    if (!options.lenient) throw damage;
    if (!noted) note(options, damage.message);
    noted = true;
    return text.replaceAll('\uFFFD', '');
  }

  function checked(text: string): string {
    // Stray NULs occur in scraped text, but only other kinds of file start with many.
    if (!started && text.slice(0, 1000).split('\0').length > 2 + Math.min(text.length, 1000) / 100) {
      throw new InputError('bad-file', 'This is not a text file, or it is UTF-16 with no byte order mark.', {
        file,
        remedy: 'Save it as UTF-8 text, CSV or xlsx, or give its `encoding`, such as utf-16le.',
      });
    }
    const bare = !started && text.startsWith('\uFEFF') ? text.slice(1) : text;
    started ||= text !== '';
    line += countBreaks(text);
    return bare;
  }

  let held: Buffer = Buffer.alloc(0);
  for await (const next of bytes) {
    options.signal?.throwIfAborted();
    const chunk = held.length > 0 ? Buffer.concat([held, next]) : next;
    // A cut between lines spares the readers a copy of the whole text, to put a line's start in front of it.
    const lineEnd = sawUtf8 ? chunk.lastIndexOf(0x0a) + 1 : 0;
    const whole = legacy ? chunk.length : lineEnd || wholeLength(chunk);
    held = chunk.subarray(whole);
    yield checked(await toText(chunk.subarray(0, whole)));
  }
  yield checked((await toText(held)) + (legacy?.decode() ?? ''));
}
