import { foldWord } from '@covtinet/bengali-normalizer';
import { InputError, parseOptions, type RunControl } from '@covtinet/core';
import { expandPaths } from '@covtinet/datasets';
import { z } from 'zod';
import { readAnalogies, type AnalogyCategory } from './read-analogies.js';
import { readPairs, type PairSet } from './read-pairs.js';

const word = z.string();
const pairSet = z.object({
  name: z.string(),
  pairs: z
    .array(z.tuple([word, word, z.number()]).readonly())
    .min(1)
    .readonly(),
});
const category = z.object({
  name: z.string(),
  questions: z
    .array(z.tuple([word, word, word, word]).readonly())
    .min(1)
    .readonly(),
});

const schema = z.object({
  /** Rated word pairs: paths, globs or data. */
  pairs: z
    .array(z.union([z.string(), pairSet]))
    .readonly()
    .default([]),
  /** Analogies: paths, globs or data. */
  analogies: z
    .array(z.union([z.string(), category]))
    .readonly()
    .default([]),
  /** Only this many of the most frequent words count as known, as with gensim's `restrict_vocab`. */
  limit: z.int().positive().default(300_000),
  caseSensitive: z.boolean().default(false),
  /** Give a pair's unknown word its subword vector, where the vectors have subwords. */
  subwords: z.boolean().default(false),
});
export type EvaluateOptions = z.input<typeof schema> & RunControl;

/** The options, checked and with their files read, to serve any number of vector sets. */
export interface TestPlan {
  pairs: PairSet[];
  analogies: AnalogyCategory[];
  limit: number;
  subwords: boolean;
  fold: (word: string) => string;
  control: RunControl;
}

export async function planTests(options: EvaluateOptions): Promise<TestPlan> {
  const { pairs, analogies, limit, caseSensitive, subwords } = parseOptions(schema, options);
  if (pairs.length + analogies.length === 0) {
    throw new InputError('bad-option', 'There is nothing to test with.', {
      remedy: 'Give `pairs` or `analogies`.',
    });
  }
  const control = { signal: options.signal, onProgress: options.onProgress };
  return {
    pairs: await load(pairs, async (file) => [await readPairs(file, control)]),
    analogies: await load(analogies, (file) => readAnalogies(file, control)),
    fold: caseSensitive ? (text) => text.normalize('NFC') : foldWord,
    ...{ limit, subwords, control },
  };
}

async function load<Data>(
  sources: readonly (string | Data)[],
  read: (file: string) => Promise<Data[]>,
): Promise<Data[]> {
  const sets: Data[] = [];
  for (const source of sources) {
    if (typeof source !== 'string') sets.push(source);
    else for (const file of await expandPaths(source)) sets.push(...(await read(file)));
  }
  return sets;
}
