import { InputError, note, type RunControl } from '@covtinet/core';
import { isAscii, isUtf8, transcode } from 'node:buffer';

export interface DecodeOptions extends RunControl {
  /** Note broken UTF-8 and read on, where one bad character does no harm. */
  lenient?: boolean;
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

/** The decoder that chardet picks for bytes that are not valid UTF-8, or none if they are UTF-8 with some damage. */
async function legacyDecoder(bytes: Buffer, file: string, control: RunControl): Promise<Decoder | undefined> {
  const [{ analyse }, { default: iconv }] = await Promise.all([import('chardet'), import('iconv-lite')]);
  const names: string[] = analyse(bytes).map(({ name }) => name);
  // chardet names UTF-8 only if nearly every character fits, yet ranks Bengali's bytes higher as French.
  if (names.includes('UTF-8')) return undefined;
  // The curly quotes that tell windows-1252 from its subset may come later in the file.
  const encoding = names[0] === 'ISO-8859-1' ? 'windows-1252' : names[0];
  if (!iconv.encodingExists(encoding) || encoding === 'ASCII')
    throw new InputError('bad-file', 'The encoding of this file cannot be told.', {
      file,
      remedy: 'Save it as UTF-8.',
    });
  if (!encoding.startsWith('UTF-'))
    note(control, `${file} is not UTF-8, and is read as ${encoding}. If that is wrong, save it as UTF-8.`);
  return iconv.getDecoder(encoding);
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
  let [line, sawUtf8, noted, started] = [1, false, false, false];
  let legacy: Decoder | undefined;
  const place = (text: string, mark: string): { file: string; line: number } => ({
    file,
    line: line + countBreaks(text, 0, text.indexOf(mark)),
  });

  async function toText(chunk: Buffer): Promise<string> {
    if (legacy) return legacy.write(chunk);
    if (isAscii(chunk)) return chunk.toString('latin1');
    if (isUtf8(chunk)) {
      sawUtf8 = true;
      // Three times as fast as toString() on Bengali.
      return transcode(chunk, 'utf8', 'utf16le').toString('utf16le');
    }
    if (!sawUtf8 && (legacy = await legacyDecoder(chunk, file, options))) return legacy.write(chunk);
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
        remedy: 'Save it as UTF-8 text, CSV or xlsx.',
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
    const whole = legacy ? chunk.length : wholeLength(chunk);
    held = chunk.subarray(whole);
    yield checked(await toText(chunk.subarray(0, whole)));
  }
  yield checked((await toText(held)) + (legacy?.end() ?? ''));
}
