import { note, Random, type RunControl } from '@covtinet/core';
import { readTexts, type ReadOptions } from '@covtinet/datasets';

/** The student holds about 30 bytes for each character that it learns from. */
const MOST_CHARACTERS = 30e6;

/** The texts of a corpus, or an even sample of a huge one. */
export async function readCorpus(
  sources: readonly (string | { texts: string[] })[],
  seed: number,
  reading: ReadOptions & RunControl,
): Promise<string[]> {
  const random = new Random(seed, 'corpus');
  let kept: string[] = [];
  let share = 1;
  let characters = 0;
  let count = 0;
  for (const source of sources) {
    for await (const chunk of typeof source === 'string' ? readTexts(source, reading) : [source.texts]) {
      for (const text of chunk.filter((one) => one.trim() !== '')) {
        count++;
        if (random.next() >= share) continue;
        kept.push(text);
        if ((characters += text.length) <= MOST_CHARACTERS) continue;
        share /= 2;
        kept = kept.filter(() => random.next() < 0.5);
        characters = kept.reduce((total, { length }) => total + length, 0);
      }
    }
  }
  if (share < 1) note(reading, `The corpus is large, so ${kept.length} of its ${count} texts are used.`);
  // Only the first texts are also cut into phrases, so the order must not be the file's.
  return random.shuffle(kept);
}
