import { parseOptions, type NamedArrays, type RunControl } from '@covtinet/core';
import { z } from 'zod';
import { withVectorFile } from '../formats/open-vectors.js';
import type { SubwordModel, VectorFile, WordList } from '../formats/vector-file.js';
import { inSteps } from '../in-steps.js';
import { NgramHasher } from '../ngrams.js';
import { respell, toNfc, usesComposedNukta } from '../spelling.js';
import type { WordVectors } from '../word-vectors.js';
import { chooseBuckets } from './choose-buckets.js';
import { bucketBytes, Packer, wordBytes } from './packer.js';
import { WordBudget } from './word-budget.js';
import { WordSums } from './word-sums.js';

export interface PackOptions extends RunControl {
  /** Words that get a row whatever the budget, already folded. */
  keep: Iterable<string>;
  maxBytes: number;
  /** Maps the source's words to the form in which they are looked up. NFC by default. */
  foldWord?: (word: string) => string;
}

export interface Packed {
  /** For `PackedVectors`, on shared memory. */
  arrays: NamedArrays;
  method: 'fasttext' | 'other';
  /** The words of `keep` that the source has as whole words. */
  known: Set<string>;
}

/** The most of the free bytes that buckets may take. A bucket costs a quarter of a word and serves many. */
const BUCKET_SHARE = 0.6;
const schema = z.object({
  maxBytes: z
    .number()
    .positive()
    .max(2 ** 32),
});

/**
 * Shrinks vectors to what a classifier needs: the words of `keep`, then frequent words and the most useful
 * subword buckets, within `maxBytes`. A file is streamed. Of words that fold alike, the first gives the row.
 */
export async function packVectors(source: WordVectors | string, options: PackOptions): Promise<Packed> {
  const { maxBytes } = parseOptions(schema, options);
  const pack = async (file: VectorFile): Promise<Packed> => {
    const budget = new WordBudget(new Set(options.keep), maxBytes, file.dim);
    const arrays = await (file.kind === 'list'
      ? packList(file, budget, options)
      : packModel(file, budget, options));
    const known = new Set([...budget.keep].filter((word) => budget.has(word)));
    return { arrays, method: file.kind === 'model' ? 'fasttext' : 'other', known };
  };
  return typeof source === 'string' ? withVectorFile(source, options, pack) : pack(asFile(source, options));
}

async function packList(
  file: WordList,
  budget: WordBudget,
  { foldWord = toNfc }: PackOptions,
): Promise<NamedArrays> {
  const packer = new Packer(file.dim, budget.capacity);
  await file.scan({
    wants: (word) => budget.admit(foldWord(word)),
    take: (word, row) => packer.addWord(foldWord(word), row),
  });
  return packer.wordArrays();
}

async function packModel(file: SubwordModel, budget: WordBudget, options: PackOptions): Promise<NamedArrays> {
  const { dim, words, ngrams = { minN: 0, maxN: 0, buckets: 0 } } = file;
  const { foldWord = toNfc } = options;
  const room = {
    count: Math.floor((BUCKET_SHARE * budget.free) / bucketBytes(dim)),
    stored: ((1 - BUCKET_SHARE) * budget.free) / wordBytes('', dim),
  };
  const buckets = await chooseBuckets(words, ngrams, room, options);
  budget.free -= buckets.count * bucketBytes(dim);

  const composedNukta = usesComposedNukta(words);
  const stored: { word: string; spelling: string; own?: number }[] = [];
  await inSteps({ stage: 'Choosing words', unit: 'words', total: words.length }, options, (own) => {
    const word = foldWord(words[own]);
    if (budget.admit(word)) stored.push({ word, spelling: words[own], own });
  });
  // Kept words that the model never saw are composed now too, from all their buckets.
  for (const word of budget.keep)
    if (!budget.has(word)) stored.push({ word, spelling: respell(word, composedNukta) });

  const hasher = new NgramHasher(ngrams);
  const sums = new WordSums(
    { words: stored.length, keys: words.length + ngrams.buckets, dim },
    (index, visit) => {
      const { own, spelling } = stored[index];
      if (own !== undefined) visit(own);
      for (const bucket of hasher.bucketsOf(spelling)) visit(words.length + bucket);
    },
  );
  const packer = new Packer(dim, stored.length, buckets.count);
  const isChosen = (key: number): boolean => key >= words.length && buckets.chosen[key - words.length] === 1;
  await file.scan({
    wants: (key) => sums.uses(key) || isChosen(key),
    take(key, row) {
      if (sums.uses(key)) sums.add(key, row);
      if (isChosen(key)) packer.addBucket(key - words.length, row);
    },
  });
  stored.forEach(({ word }, index) => packer.addWord(word, sums.mean(index)));
  return { ...packer.wordArrays(), ...(file.ngrams && packer.bucketArrays(ngrams, composedNukta)) };
}

/** Lets vectors in memory be scanned like a file. */
function asFile({ words, dim, rows, subwords }: WordVectors, control: RunControl): VectorFile {
  const each = (total: number, work: (index: number) => void): Promise<void> =>
    inSteps({ stage: 'Packing vectors', unit: 'rows', total }, control, work);
  if (!subwords) {
    const scan: WordList['scan'] = (visitor) =>
      each(
        words.length,
        (index) => visitor.wants(words[index]) && visitor.take(words[index], rows.row(index)),
      );
    return { kind: 'list', dim, scan };
  }
  const scan: SubwordModel['scan'] = (visitor) =>
    each(words.length + subwords.rows.count, (index) => {
      const position = index - words.length;
      const key = position < 0 ? index : words.length + (subwords.bucketIds?.[position] ?? position);
      if (visitor.wants(key)) visitor.take(key, position < 0 ? rows.row(index) : subwords.rows.row(position));
    });
  return { kind: 'model', dim, words, ngrams: subwords, scan };
}
