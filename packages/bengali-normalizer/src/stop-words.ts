import { ben } from 'stopword';
import { foldWord } from './fold.js';

/** Dropping one of these turns a sentence's meaning round. */
const NEGATIONS = ['না', 'নয়', 'নেই', 'নাই', 'নি', 'নহে', 'হয়নি', 'ছাড়া', 'বিনা'];

/** The Bengali list of the `stopword` package, spelt as our tokens are. */
export function bengaliStopWords({ negations = false } = {}): string[] {
  const kept = new Set(negations ? [] : NEGATIONS.map(foldWord));
  return [...new Set(ben.map(foldWord))].filter((word) => !kept.has(word));
}

let standard: readonly string[] | undefined;
const sets = new WeakMap<readonly string[], Set<string>>();

/** A list is folded once, on first use, so pass the same array each time. */
export function stopWordSet(choice: true | readonly string[]): ReadonlySet<string> {
  const list = choice === true ? (standard ??= bengaliStopWords()) : choice;
  if (!sets.has(list)) sets.set(list, new Set(list.map(foldWord)));
  return sets.get(list)!;
}
