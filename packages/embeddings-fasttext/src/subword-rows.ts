import { NgramHasher, type NgramSettings } from '@covtinet/embeddings-core';
import { scratchArray, withRoom, type InputLists } from '@covtinet/embeddings-core/training';
import { setImmediate } from 'node:timers/promises';

const WORDS_PER_TURN = 2 ** 13;

export interface SubwordRows extends InputLists {
  /** The buckets that occur, ascending, and the row of each. */
  bucketIds: Int32Array;
  bucketRows: Int32Array;
}

/**
 * Gives a row to each word, which comes first in its list, and to each bucket that occurs. Rows are numbered
 * as they are met, so those of frequent words come first.
 */
export async function assignRows(
  words: readonly string[],
  settings: NgramSettings,
  signal?: AbortSignal,
): Promise<SubwordRows> {
  const hasher = new NgramHasher(settings);
  // Row 0 is the first word's, so 0 can mean that a bucket has none.
  const rowOfBucket = new Int32Array(settings.buckets);
  const starts = new Uint32Array(words.length + 1);
  const shares = new Float32Array(words.length);
  let rows = scratchArray(Int32Array, 1024);
  let count = 0;
  let end = 0;
  for (let word = 0; word < words.length; word++) {
    const buckets = hasher.bucketsOf(words[word]);
    rows = withRoom(rows, end + 1 + buckets.length);
    rows[end++] = count++;
    for (let at = 0; at < buckets.length; at++) rows[end++] = rowOfBucket[buckets[at]] ||= count++;
    starts[word + 1] = end;
    shares[word] = shareOf(rows.slice(starts[word], end).sort());
    if (word % WORDS_PER_TURN !== 0) continue;
    await setImmediate();
    signal?.throwIfAborted();
  }
  const bucketIds = new Int32Array(count - words.length);
  for (let bucket = 0, used = 0; used < bucketIds.length; bucket++) {
    if (rowOfBucket[bucket] !== 0) bucketIds[used++] = bucket;
  }
  const bucketRows = bucketIds.map((bucket) => rowOfBucket[bucket]);
  return { starts, rows: new Uint32Array(rows.buffer, 0, end), shares, count, bucketIds, bucketRows };
}

/** A row listed m times, as an n-gram of "hahaha" is, moves m times and counts m times: the share is n / Σm². */
function shareOf(sorted: Int32Array): number {
  let squares = 0;
  for (let at = 0, times = 0; at < sorted.length; at++) {
    times = at > 0 && sorted[at] === sorted[at - 1] ? times + 1 : 1;
    squares += 2 * times - 1;
  }
  return sorted.length / squares;
}
