import { ben } from 'stopword';
import type { Edition } from './edition.js';
import { foldWord, foldWordIn } from './fold.js';

/** Dropping one of these turns a sentence's meaning round. */
const NEGATIONS = ['না', 'নয়', 'নেই', 'নাই', 'নি', 'নহে', 'হয়নি', 'ছাড়া', 'বিনা'];

/** The Bengali list of the `stopword` package, spelt as our tokens are. */
export function bengaliStopWords({ negations = false } = {}): string[] {
  const kept = new Set(negations ? [] : NEGATIONS.map(foldWord));
  return [...new Set(ben.map(foldWord))].filter((word) => !kept.has(word));
}

let standard: readonly string[] | undefined;
const SETS: Record<Edition, WeakMap<readonly string[], Set<string>>> = { 1: new WeakMap(), 2: new WeakMap() };

/** A list is folded once, on first use, so pass the same array each time. */
export function stopWordSet(choice: true | readonly string[], edition: Edition): ReadonlySet<string> {
  const list = choice === true ? (standard ??= bengaliStopWords()) : choice;
  const sets = SETS[edition];
  if (!sets.has(list)) sets.set(list, new Set(list.map((word) => foldWordIn(edition, word))));
  return sets.get(list)!;
}
