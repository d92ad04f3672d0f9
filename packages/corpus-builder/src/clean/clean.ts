import { tokenize } from '@covtinet/bengali-normalizer';
import { InputError, oneOrMany, parseOptions } from '@covtinet/core';
import {
  controlShape,
  expandPaths,
  readOptions,
  readOptionsOf,
  readRows,
  writeRows,
  type OutputRow,
} from '@covtinet/datasets';
import { z } from 'zod';
import { DuplicateFinder } from './duplicates.js';

/** The least Jaccard similarity at which two texts are near-duplicates; 1 finds only exact ones. */
export const similarityOption = z.number().min(0.3).max(1).default(0.8);

const schema = z.strictObject({
  ...readOptions.shape,
  ...controlShape,
  /** ISO 639-1 codes of the languages to keep. By default, all. */
  language: oneOrMany(z.string()).default([]),
  minWords: z.int().min(1).default(1),
  similarity: similarityOption,
  force: z.boolean().default(false),
});

export type CleanOptions = z.input<typeof schema>;

export interface CleanSummary {
  rows: number;
  kept: number;
  dropped: Record<'short' | 'language' | 'exactDuplicate' | 'nearDuplicate', number>;
}

/** A text whose language cannot be told with confidence is given the benefit of the doubt. */
async function languageFilter(wanted: string[]): Promise<(text: string) => boolean> {
  if (wanted.length === 0) return () => true;
  const { eld } = await import('eld/medium');
  const known = Object.values(eld.info().Languages);
  const codes = wanted.map((code) => code.toLowerCase());
  const unknown = codes.find((code) => !known.includes(code));
  if (unknown)
    throw new InputError('bad-option', `The language "${unknown}" is not known.`, {
      remedy: `The codes are: ${known.join(', ')}.`,
    });
  return (text) => {
    const result = eld.detect(text);
    const scores = result.getScores();
    return (
      !result.language ||
      codes.some((code) => code === result.language || (!result.isReliable() && scores[code] > 0))
    );
  };
}

/** Copies a corpus without its short, foreign and repeated texts. The first of each kind stays, with all its columns unchanged. */
export async function cleanCorpus(
  paths: string | readonly string[],
  out: string,
  options: CleanOptions = {},
): Promise<CleanSummary> {
  const { language, minWords, similarity, force } = parseOptions(schema, options);
  const [isWanted, duplicates] = [await languageFilter(language), new DuplicateFinder(similarity)];
  const summary = {
    rows: 0,
    kept: 0,
    dropped: { short: 0, language: 0, exactDuplicate: 0, nearDuplicate: 0 },
  };
  function reasonToDrop(text: string): keyof CleanSummary['dropped'] | undefined {
    const words = tokenize(text);
    if (words.length < minWords) return 'short';
    if (!isWanted(text)) return 'language';
    const match = duplicates.match(words);
    return match && (match.isExact ? 'exactDuplicate' : 'nearDuplicate');
  }
  async function* kept(): AsyncGenerator<OutputRow[]> {
    for await (const rows of readRows(paths, readOptionsOf(options))) {
      const reasons = rows.map(({ text }) => reasonToDrop(text));
      for (const reason of reasons) if (reason) summary.dropped[reason]++;
      summary.rows += rows.length;
      options.onProgress?.({ type: 'progress', stage: 'Cleaning', done: summary.rows, unit: 'rows' });
      yield rows.filter((_, row) => !reasons[row]).map(({ cells }) => cells);
    }
  }
  await writeRows(out, kept(), { force, inputs: await expandPaths(paths) });
  return { ...summary, kept: duplicates.kept };
}
