// Polarity from a lexicon in the XML form of the Pattern library, which TextBlob uses. A text's polarity is the
// mean over its known words, where an adverb scales the next one and a negation turns it to minus a half.
import { InputError } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { Parser } from 'htmlparser2';
import { readFile } from 'node:fs/promises';

/** Above 0 is positive, and below 0 negative. */
export type Polarity = (text: string) => number;

interface Sense {
  polarity: number;
  intensity: number;
}
type Entry = Sense & { isAdverb: boolean };

const NEGATIONS = new Set(['no', 'not', 'never']);
const MARKS = String.raw`,;:!?()[\]{}\x60@#$^&*+\-|=~_`;
const QUOTES = `'"“”‘’`;
/** A face, whose parts may be spaced; a word without the marks at its ends; or one mark. */
const TOKEN = new RegExp(
  String.raw`(?:[:;=] ?(?:- ?)?[()[\]]|[:;=]-?[/DPpb3]|<3|♥)(?=[\s${MARKS}.]|$)|[^\s${MARKS}${QUOTES}](?:[^\s${QUOTES}]*[^\s${MARKS}${QUOTES}.])?|\S`,
  'gu',
);
const MOUTHS: Record<string, number> = {
  ')': 0.5,
  ']': 0.5,
  '3': 0.5,
  p: 0.75,
  b: 0.75,
  '(': -0.75,
  '[': -0.75,
  '/': -0.25,
};

function facePolarity(token: string): number | undefined {
  if (token === '<3' || token === '♥') return 1;
  const polarity = token.length > 1 && ':;='.includes(token[0]) ? MOUTHS[token.at(-1)!] : undefined;
  // A wink is half a smile, and no frown.
  return token[0] !== ';' || polarity === undefined ? polarity : polarity === 0.5 ? 0.25 : undefined;
}

const clamp = (value: number): number => Math.max(-1, Math.min(1, value));

function meanSense(senses: Sense[]): Sense {
  const mean = (field: keyof Sense): number =>
    senses.reduce((total, sense) => total + sense[field], 0) / senses.length;
  return { polarity: mean('polarity'), intensity: mean('intensity') };
}

function entriesOf(xml: string): Map<string, Entry> {
  const senses = new Map<string, Map<string, Sense[]>>();
  const onopentag = (
    name: string,
    { form, pos, polarity = '0', intensity = '1' }: Record<string, string>,
  ): void => {
    if (name !== 'word' || !form || !Number.isFinite(Number(polarity) + Number(intensity))) return;
    const parts = senses.getOrInsertComputed(form, () => new Map());
    parts
      .getOrInsertComputed(pos, () => [])
      .push({
        polarity: Number(polarity),
        intensity: Number(intensity),
      });
  };
  new Parser({ onopentag }, { xmlMode: true }).end(xml);
  const entries = new Map<string, Entry>();
  for (const [word, parts] of senses)
    entries.set(word, { ...meanSense([...parts.values()].map(meanSense)), isAdverb: parts.has('RB') });
  for (const [word, parts] of senses) {
    if (parts.has('JJ'))
      entries.set(`${word.replace(/y$/, 'i').replace(/le$/, '')}ly`, {
        ...meanSense(parts.get('JJ')!),
        isAdverb: true,
      });
  }
  return entries;
}

function polarityOf(text: string, entries: Map<string, Entry>): number {
  const phrases: (Sense & { negated?: boolean })[] = [];
  let [adverb, negated] = ['', false];
  for (const token of text.replaceAll("n't", " n't").match(TOKEN) ?? []) {
    const word = token.toLowerCase();
    const entry = entries.get(word);
    if (entry) {
      const before = adverb ? phrases.pop() : undefined;
      phrases.push({
        polarity: clamp(entry.polarity * (before?.intensity ?? 1)),
        intensity: negated ? 1 / entry.intensity : entry.intensity,
        negated: negated || before?.negated,
      });
      [adverb, negated] = [entry.isAdverb ? word : '', NEGATIONS.has(word)];
      continue;
    }
    // A negation reaches past a word of one letter, and an adverb past one of two.
    negated = NEGATIONS.has(word) || (negated && word.length < 2);
    const last = phrases.at(-1);
    if (negated && adverb.endsWith('ly')) [last!.negated, negated] = [true, false];
    else if (word.length > 2) adverb = '';
    if (word === '!' && last) last.polarity = clamp(1.25 * last.polarity);
    const polarity = facePolarity(word);
    if (polarity !== undefined) phrases.push({ polarity, intensity: 1 });
  }
  return (
    phrases.reduce((total, phrase) => total + phrase.polarity * (phrase.negated ? -0.5 : 1), 0) /
    (phrases.length || 1)
  );
}

/** Reads a lexicon such as TextBlob's `en-sentiment.xml`. The result scores a text from −1 to 1. */
export async function readLexicon(file: string): Promise<Polarity> {
  const entries = entriesOf(
    await readFile(file, 'utf8').catch((error: unknown) => Promise.reject(explainFileError(error, file))),
  );
  if (entries.size > 0) return (text) => polarityOf(text, entries);
  throw new InputError('bad-file', 'This lexicon has no words.', {
    file,
    remedy: 'Give XML with elements such as <word form="good" polarity="0.7"/>.',
  });
}
