// Fine-tuning leaves the stored vectors as they are and learns a correction to them: a narrow row for each
// character n-gram of the training words, summed over a word and projected to the vectors' width. A word's
// inflections and misspellings thus share what is learnt, and the model stays small.
import { InputError, type NamedArrays } from '@covtinet/core';
import { NgramHasher } from '@covtinet/embeddings-core/lookup';
import { gather, input, multiply, segmentSum, type Feeds, type Tensor } from '@covtinet/tensor/graph';
import { zeros, type Scope } from '@covtinet/training/scoring';

export const NGRAMS = { minN: 2, maxN: 5, buckets: 2 ** 21 };
const WIDTH = 32;
/** With `WIDTH`, this keeps the table within 34 MB. */
const MAX_ROWS = 2 ** 18;
/** Longer tokens, such as links, are read only this far. */
export const MAX_WORD_LENGTH = 40;

const hasher = new NgramHasher(NGRAMS);
const bucketsOf = (word: string): Int32Array => hasher.bucketsOf(word.slice(0, MAX_WORD_LENGTH));

/** Chooses the n-grams that get a row: the commonest of those that occur twice or more. */
export function chooseNgrams(wordCounts: ReadonlyMap<string, number>): NamedArrays {
  const counts = new Uint32Array(NGRAMS.buckets);
  for (const [word, count] of wordCounts) for (const bucket of bucketsOf(word)) counts[bucket] += count;
  const repeated: number[] = [];
  counts.forEach((count, bucket) => count > 1 && repeated.push(bucket));
  const data = Int32Array.from(repeated.sort((a, b) => counts[b] - counts[a]).slice(0, MAX_ROWS));
  return { buckets: { shape: [data.length], data } };
}

export class Corrections {
  /** Row + 1 for each bucket; 0 where it has none. */
  readonly #rowOf = new Int32Array(NGRAMS.buckets);
  readonly #rows: number;

  constructor({ buckets }: NamedArrays) {
    if (!(buckets?.data instanceof Int32Array))
      throw new InputError('bad-model', "The model's n-grams are missing.");
    buckets.data.forEach((bucket, row) => (this.#rowOf[bucket] = row + 1));
    this.#rows = Math.max(1, buckets.data.length);
  }

  /** [words, WIDTH], for the distinct words that `feeds` was given. */
  graph(scope: Scope): Tensor {
    const table = scope.rows('ngrams', [this.#rows, WIDTH], zeros, input('ngramRows', ['ngrams'], 'int32'));
    const values = gather(table, input('ngramUses', ['uses'], 'int32'));
    const sums = segmentSum([{ values, indices: input('ngramOwners', ['uses'], 'int32') }], 'words');
    return multiply(sums, input('ngramScales', ['words', 1]));
  }

  feeds(words: readonly string[]): Feeds {
    // The first use is of a row of zeros, so that no input is empty.
    const [rows, uses, owners] = [[-1], [0], [0]];
    const placeOf = new Int32Array(this.#rows + 1);
    const scales = new Float32Array(words.length);
    words.forEach((word, owner) => {
      const buckets = bucketsOf(word);
      scales[owner] = 1 / Math.sqrt(Math.max(1, buckets.length));
      for (const bucket of buckets) {
        const row = this.#rowOf[bucket];
        if (row === 0) continue;
        uses.push((placeOf[row] ||= rows.push(row - 1) - 1));
        owners.push(owner);
      }
    });
    const list = (values: number[]): Feeds[string] => ({
      data: new Int32Array(values),
      shape: [values.length],
    });
    return {
      ngramRows: list(rows),
      ngramUses: list(uses),
      ngramOwners: list(owners),
      ngramScales: { data: scales, shape: [words.length, 1] },
    };
  }
}
