import { LATEST, type Edition } from './edition.js';
import { foldWordIn } from './fold.js';
import { scanWords } from './scan.js';
import { stopWordSet } from './stop-words.js';

export const PRESETS = ['standard', 'bclean', 'none', 'standard-v1'] as const;
export type Preset = (typeof PRESETS)[number];

export const editionOf = (preset: Preset): Edition => (preset === 'standard' ? LATEST : 1);

export interface NormalizeOptions {
  /**
   * `standard` (the default) keeps the words, numbers and emoji of any language, repaired and in lower case.
   * `bclean` keeps only Bengali words. `none` splits at white space and changes nothing. `standard-v1` is what
   * models of format 1 read: it cuts a word at its masking stars, and keeps the joiners of Hindi.
   */
  preset?: Preset;
  /** Words to drop: `true` for the Bengali list without its negations, or a list of your own. */
  stopWords?: boolean | readonly string[];
}

export interface TokenizeOptions extends NormalizeOptions {
  /** Stop after this many words, without reading the rest of the text. */
  maxWords?: number;
}

function splitAtSpaces(text: string, maxWords: number, stopWords?: ReadonlySet<string>): string[] {
  if (maxWords === Infinity && !stopWords) return text.match(/\S+/g) ?? [];
  const words: string[] = [];
  for (const [word] of text.matchAll(/\S+/g)) {
    if (words.length >= maxWords) break;
    if (!stopWords?.has(foldWordIn(1, word))) words.push(word);
  }
  return words;
}

/** The words that a model sees. */
export function tokenize(text: string, options: TokenizeOptions = {}): string[] {
  const { preset = 'standard', stopWords, maxWords = Infinity } = options;
  if (typeof text !== 'string') throw new TypeError(`A text must be a string, not ${typeof text}.`);
  if (!PRESETS.includes(preset)) {
    throw new RangeError(`There is no preset "${preset}". The presets are: ${PRESETS.join(', ')}.`);
  }
  const edition = editionOf(preset);
  const dropped = stopWords ? stopWordSet(stopWords, edition) : undefined;
  if (preset === 'none') return splitAtSpaces(text, maxWords, dropped);
  return scanWords(text, edition, preset === 'bclean', maxWords, dropped);
}

/** The tokens on one line, with a space between them. Normalising twice changes nothing. */
export function normalize(text: string, { preset, stopWords }: NormalizeOptions = {}): string {
  return tokenize(text, { preset, stopWords }).join(' ');
}
