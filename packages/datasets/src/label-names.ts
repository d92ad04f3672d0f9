// What the names of files and folders say of the texts in them.
import { InputError, listed } from '@covtinet/core';
import { basename } from 'node:path';
import { namesSplits } from './named-splits.js';

const LABELS_WORD = /(?<![a-z])(?:labels?|targets?|classes|y(?=.)|(?<=.)y)(?![a-z])/i;
const TEXTS_WORD =
  /(?<![a-z])(?:texts?|sentences?|tweets?|reviews?|docs?|documents?|data|inputs?|x)(?![a-z])/i;
const SHARD = /^(?:.*[^a-z])?(?:part|shard|chunk|batch|data|file|fold|split)[^a-z]*\d$/i;

export const stemOf = (path: string): string => basename(path).replace(/\.txt(\.gz)?$/i, '');

/** A file of texts, and the file that has the label of each of its lines. */
export interface Pair {
  name: string;
  texts: string;
  labels: string;
}

/** Pairs files whose names differ in one word, as `train_text` and `train_labels` do. */
export function findPairs(files: readonly string[]): Pair[] {
  const rest = (file: string, word: RegExp): string | undefined =>
    word.test(stemOf(file))
      ? stemOf(file)
          .replace(word, '')
          .replace(/^[\W_]+|[\W_]+$/g, '')
      : undefined;
  return files.flatMap((labels) => {
    const name = rest(labels, LABELS_WORD);
    if (name === undefined) return [];
    const others = files.filter((file) => file !== labels);
    const texts =
      others.find((file) => rest(file, TEXTS_WORD) === name) ?? others.find((file) => stemOf(file) === name);
    return texts === undefined ? [] : [{ name, texts, labels }];
  });
}

/** Refuses names that tell how a data set was cut up, and not what its texts are about. */
export function checkLabelNames(names: string[], file: string): void {
  const areParts =
    namesSplits(names) ||
    names.every((name) => SHARD.test(name)) ||
    names.some((name) => /(^|[\W_])labels$/i.test(name));
  if (!areParts) return;
  throw new InputError(
    'bad-file',
    `The names ${listed(names)} are of a data set's parts, and are not labels.`,
    {
      file,
      remedy: 'Give a table with a label column, or name each file or folder for the label of its texts.',
    },
  );
}
