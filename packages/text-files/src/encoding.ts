import { isUtf8 } from 'node:buffer';

/** chardet's best guess must lead every other reading by this many points of 100. Short files often tie. */
const LEAST_LEAD = 15;

export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** Western accents come one or two at a time. Whole words of such bytes are another script. */
function looksWestern(bytes: Buffer): boolean {
  const runs = bytes.toString('latin1').match(/[\x80-\xff]+/g) ?? [];
  return runs.filter(({ length }) => length > 3).length < runs.length / 2;
}

/** The encoding of bytes that do not declare one, as `TextDecoder` names it, or none where the guess is not safe. */
export async function guessEncoding(bytes: Buffer): Promise<string | undefined> {
  if (isUtf8(bytes)) return 'utf-8';
  const guesses = (await import('chardet')).analyse(bytes);
  // chardet names UTF-8 only if nearly every character fits, yet ranks Bengali's bytes higher as French.
  if (guesses.some(({ name }) => name === 'UTF-8')) return 'utf-8';
  const [best, ...rivals] = guesses;
  if (!best || best.name === 'ASCII' || !isEncoding(best.name)) return undefined;
  const { encoding } = new TextDecoder(best.name);
  if (encoding === 'windows-1252') return looksWestern(bytes) ? encoding : undefined;
  const isClose = rivals.some(({ confidence }) => best.confidence - confidence < LEAST_LEAD);
  return isClose ? undefined : encoding;
}
