import { InputError, note, type RunControl } from '@covtinet/core';

/** Vectors that know less than this share of the data's words are for another language or script. */
const MIN_COVERAGE = 0.05;

/** Reports how many of the words the vectors know, and refuses too few. Numbers and symbols are not counted. */
export function checkCoverage(
  source: unknown,
  known: ReadonlySet<string>,
  wordCounts: ReadonlyMap<string, number>,
  control: RunControl,
): void {
  const file = typeof source === 'string' ? source : undefined;
  let [covered, all] = [0, 0];
  for (const [word, count] of wordCounts) {
    if (!/\p{L}/u.test(word)) continue;
    all += count;
    if (known.has(word)) covered += count;
  }
  const share = all > 0 ? covered / all : known.size / wordCounts.size;
  const finding = `The vectors cover ${(100 * share).toFixed(1)}% of the words in the training texts.`;
  if (share >= MIN_COVERAGE) return note(control, file ? `${file}: ${finding}` : finding);
  throw new InputError('bad-data', finding, {
    file,
    remedy: "Give vectors for the texts' language, or leave `vectors` out.",
  });
}
