import { parseOptions, type RunControl } from '@covtinet/core';
import { z } from 'zod';
import { NgramHasher, type NgramSettings } from '../ngrams.js';
import { RowCollector } from '../row-table.js';
import { respell, toNfc, usesComposedNukta } from '../spelling.js';
import { WordVectors } from '../word-vectors.js';
import { withVectorFile } from './open-vectors.js';
import type { SubwordModel, WordList } from './vector-file.js';

const schema = z.object({
  /** Read only the first words, which are the most frequent. */
  limit: z.int().positive().optional(),
  /** Read only what the vectors of these words need, whether or not the file lists them. */
  words: z.array(z.string()).readonly().optional(),
  /** Also keep a fastText model's output rows, which only further training needs. */
  keepOutput: z.boolean().default(false),
});
type Settings = z.output<typeof schema>;
export type ReadVectorsOptions = z.input<typeof schema> & RunControl;

/** Reads word2vec text or binary, GloVe text or a fastText model, gzipped or not. */
export async function readVectors(path: string, options: ReadVectorsOptions = {}): Promise<WordVectors> {
  const settings = parseOptions(schema, options);
  return withVectorFile(path, options, (file) =>
    file.kind === 'list' ? readList(file, settings) : readModel(file, settings),
  );
}

function wordFilter(words?: readonly string[]): (word: string) => boolean {
  const wanted = words && new Set(words.map(toNfc));
  return wanted ? (word) => wanted.has(toNfc(word)) : () => true;
}

async function readList(file: WordList, { limit, words: only }: Settings): Promise<WordVectors> {
  const words: string[] = [];
  const rows = new RowCollector(
    file.dim,
    only?.length ?? (file.count && Math.min(file.count, limit ?? Infinity)),
  );
  const take = (word: string, row: Float32Array): void => {
    words.push(word);
    rows.add(row);
  };
  await file.scan({ wants: wordFilter(only), take }, limit);
  return new WordVectors({ words, dim: file.dim, rows: rows.finish() });
}

function bucketsOfAll(ngrams: NgramSettings, words: readonly string[]): Set<number> {
  const hasher = new NgramHasher(ngrams);
  return new Set(words.flatMap((word) => [...hasher.bucketsOf(word)]));
}

async function readModel(
  file: SubwordModel,
  { limit, words: only, keepOutput }: Settings,
): Promise<WordVectors> {
  const { dim, ngrams } = file;
  const firstBucket = file.words.length;
  const wanted = wordFilter(only);
  const chosen = file.words.map((word, index) => index < (limit ?? Infinity) && wanted(word));
  const words = file.words.filter((_, index) => chosen[index]);
  const counts = Array.from(file.counts ?? []).filter((_, index) => chosen[index]);
  const composedNukta = usesComposedNukta(file.words);
  const needed =
    ngrams && only && bucketsOfAll(ngrams, [...words, ...only.map((word) => respell(word, composedNukta))]);

  const [rows, outputRows] = [new RowCollector(dim, words.length), new RowCollector(dim, words.length)];
  const bucketRows = new RowCollector(dim, needed?.size ?? ngrams?.buckets);
  const bucketIds: number[] = [];
  await file.scan(
    {
      wants: (key) => (key < firstBucket ? chosen[key] : (needed?.has(key - firstBucket) ?? Boolean(ngrams))),
      take(key, row) {
        if (key < firstBucket) return rows.add(row);
        // Buckets that training never met are zeros in our own files, and need no memory.
        if (isZero(row)) return;
        bucketIds.push(key - firstBucket);
        bucketRows.add(row);
      },
    },
    keepOutput ? { wants: (key) => chosen[key], take: (_, row) => outputRows.add(row) } : undefined,
  );
  const output = outputRows.finish();
  return new WordVectors({
    ...{ words, dim, counts },
    rows: rows.finish(),
    subwords: ngrams && {
      ...ngrams,
      composedNukta,
      bucketIds: new Int32Array(bucketIds),
      rows: bucketRows.finish(),
    },
    fastText: { ...file.state, output: output.count > 0 ? output : undefined },
  });
}

function isZero(row: Float32Array): boolean {
  for (let column = 0; column < row.length; column++) if (row[column] !== 0) return false;
  return true;
}
