// Most kinds keep no words and no texts, so training notes the little that `explain` and `suggest` need.
import { hashText, type Classifier } from '@covtinet/core';
import { repeatKey } from '@covtinet/task';
import { findWords } from './find-words.js';
import { rejoined, type Rows, type Task } from './task.js';

type Digest = NonNullable<Classifier['digest']>;

/** Keywords come from about this much text, shared evenly between the labels, and from the start of each text. */
const CHARACTERS = { all: 300_000, leastOfLabel: 3000, ofText: 600 };
const KEYWORDS = { all: 2000, ofLabel: 40, leastOfLabel: 3 };
/** A word of fewer texts is chance, or someone's name. With few texts, two must do. */
const LEAST_TEXTS = 3;
const FEW_TEXTS = 200;
/** No number, link or handle is kept. */
const KEPT_WORD = /^(?!@|https?:)(?=.*[\p{L}\p{ExtPict}])(?!.*\p{N}{3}).{1,40}$/u;
/** With more texts than these their hashes would swell a model, and few people label so many by rounds. */
const MOST_HASHED = 20_000;

/** For each word, how many of a label's texts have it, in an even sample of `size` of them. */
function countWords(
  texts: readonly string[],
  characters: number,
): { counts: Map<string, number>; size: number } {
  const starts = texts.map((text) =>
    text.length > CHARACTERS.ofText ? text.slice(0, CHARACTERS.ofText).replace(/\s\S*$/, '') : text,
  );
  const stride = Math.ceil(starts.reduce((total, { length }) => total + length, 0) / characters);
  const sample = new Set(starts.filter((_, row) => row % stride === 0));
  const counts = new Map<string, number>();
  for (const text of sample)
    for (const word of findWords(text).keys()) counts.set(word, (counts.get(word) ?? 0) + 1);
  return { counts, size: sample.size };
}

/** The words that are much commoner under one label than under the others. */
export function keywordsOf({ texts, targets }: Pick<Rows, 'texts' | 'targets'>, classes: number): string[] {
  const ofLabel = Array.from({ length: classes }, (): string[] => []);
  targets.forEach((labels, row) => labels.forEach((label) => ofLabel[label].push(texts[row])));
  const characters = Math.max(CHARACTERS.leastOfLabel, CHARACTERS.all / classes);
  const samples = ofLabel.map((own) => countWords(own, characters));
  const totals = new Map<string, number>();
  for (const { counts } of samples)
    for (const [word, count] of counts) totals.set(word, (totals.get(word) ?? 0) + count);
  const allTexts = samples.reduce((total, { size }) => total + size, 0);
  const least = texts.length < FEW_TEXTS ? 2 : LEAST_TEXTS;
  const most = Math.max(
    KEYWORDS.leastOfLabel,
    Math.min(KEYWORDS.ofLabel, Math.floor(KEYWORDS.all / classes)),
  );

  const chosen = samples.flatMap(({ counts, size }) => {
    // The word's term of the G-test: observed · ln(observed / expected).
    const surprise = (word: string, count: number): number =>
      count * Math.log((count * allTexts) / (totals.get(word)! * size));
    return [...counts]
      .filter(([word, count]) => count >= least && KEPT_WORD.test(word))
      .map(([word, count]) => ({ word, score: surprise(word, count) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, most);
  });
  return [...new Set(chosen.map(({ word }) => word))];
}

/** A longer text is known by its two ends, which spares a pass over all its characters. */
function hashOf(text: string): number {
  const whole = text.trim();
  const ends =
    whole.length > 2 * CHARACTERS.ofText
      ? whole.slice(0, CHARACTERS.ofText) + whole.slice(-CHARACTERS.ofText)
      : whole;
  return hashText(repeatKey(ends)) | 0;
}

export function digestOf(task: Task): Digest {
  const { train, valid } = rejoined(task);
  const keywords = keywordsOf(train, task.labels.length);
  if (train.texts.length + valid.texts.length > MOST_HASHED) return { keywords };
  const hashes = Int32Array.from(new Set(train.texts.concat(valid.texts).map(hashOf))).sort();
  return { keywords, texts: new Uint8Array(hashes.buffer).toBase64() };
}

/** Whether a model was trained or validated on a text, if its digest says. */
export function trainedTexts(digest: Digest | undefined): ((text: string) => boolean) | undefined {
  if (digest?.texts === undefined) return undefined;
  const hashes = new Set(new Int32Array(Uint8Array.fromBase64(digest.texts).buffer));
  return (text) => hashes.has(hashOf(text));
}
