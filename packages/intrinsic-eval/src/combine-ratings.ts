import { InputError, note, type RunControl } from '@covtinet/core';
import { writeRows } from '@covtinet/datasets';
import { mean } from 'simple-statistics';
import { readPairs, type WordPair } from './read-pairs.js';
import { correlations } from './score-pairs.js';

export interface CombinedRatings {
  /** The pairs that both rated, each with the mean of its two ratings. */
  pairs: WordPair[];
  /** How well the two agree; null if undefined. */
  spearman: number | null;
  pearson: number | null;
}

/** Makes one test set from two annotators' ratings of the same word pairs, in any order (CovTiNet, section 4.3), and writes it to `out` if that is given. */
export async function combineRatings(
  files: readonly string[],
  { out, force, ...control }: RunControl & { out?: string; force?: boolean } = {},
): Promise<CombinedRatings> {
  if (files.length !== 2)
    throw new InputError('bad-option', `Ratings are combined from two files, not ${files.length}.`);
  const [first, second] = await Promise.all(
    files.map(async (file) => {
      const byWords = new Map<string, WordPair>();
      for (const pair of (await readPairs(file, control)).pairs) {
        const key = pair
          .slice(0, 2)
          .map((word) => String(word).toLowerCase().normalize('NFC'))
          .sort()
          .join('\0');
        if (byWords.has(key))
          throw new InputError('bad-data', `The pair "${pair[0]}", "${pair[1]}" is rated twice.`, {
            file,
            remedy: 'Keep one rating.',
          });
        byWords.set(key, pair);
      }
      return byWords;
    }),
  );
  const shared = [...first].filter(([key]) => second.has(key)).map(([key, pair]) => [pair, second.get(key)!]);
  if (shared.length === 0) throw new InputError('bad-data', 'The two files have no word pair in common.');
  const alone = first.size + second.size - 2 * shared.length;
  if (alone > 0) note(control, `Left out the pairs that only one annotator rated: ${alone}.`);
  const pairs = shared.map(([[one, other, rating], theirs]): WordPair => [
    one,
    other,
    mean([rating, theirs[2]]),
  ]);
  if (out !== undefined)
    await writeRows(out, [pairs.map(([word1, word2, mean]) => ({ word1, word2, mean }))], {
      force,
      inputs: files,
    });
  return {
    pairs,
    ...correlations(
      shared.map(([pair]) => pair[2]),
      shared.map(([, pair]) => pair[2]),
    ),
  };
}
