import type { TrainOptions } from '@covtinet/classify';
import { InputError, parseOptions, type AnyExample } from '@covtinet/core';
import { repeatKey } from '@covtinet/task';
import { z } from 'zod';
import { findSuspects, type Suspect } from './find-suspects.js';
import { chooseJudges, scoreOutOfFold } from './out-of-fold.js';

const schema = z.object({
  /** An encoder needs none, since its scores for a row that is left out are exact. */
  folds: z.int().min(2).default(5),
  /** The most rows to list. By default, all that the models or their repeats contradict. */
  count: z.int().min(1).optional(),
});

type ForAudit<Options> = Options extends unknown
  ? Omit<Options, 'valid' | 'checkpoint' | 'resume' | 'force'>
  : never;

export type AuditOptions = ForAudit<TrainOptions> & z.input<typeof schema>;

export interface Audit<Row = Suspect> {
  /** The most suspect first. */
  suspects: Row[];
  /** The rows that were judged. Of them, `doubted` would be listed but for `count`, and `conflicting` have a repeat with another label. */
  examples: number;
  doubted: number;
  conflicting: number;
  /** The kinds that judged them. */
  models: string[];
}

/** Checks the options, and gives the audit that they describe. */
export function planAudit(options: AuditOptions = {}): (examples: readonly AnyExample[]) => Promise<Audit> {
  const { folds, count, signal, onProgress, ...training } = options;
  const settings = parseOptions(schema, { folds, count });
  const judges = chooseJudges(training);
  return async (examples) => {
    if (!Array.isArray(examples) || examples.some((example) => typeof example?.text !== 'string'))
      throw new InputError('bad-data', 'Examples must be a list of { text, label } or { text, labels }.');
    const isJudged = ({ text, sampleWeight, ...rest }: AnyExample): boolean =>
      text.trim() !== '' && sampleWeight !== 0 && !('label' in rest && rest.label?.trim?.() === '');
    const rows = [...examples.keys()].filter((row) => isJudged(examples[row]));
    const judged: AnyExample[] = rows.map((row) => ({ ...examples[row], softLabels: undefined }));
    const texts = judged.map(({ text }) => text);
    if (texts.length > 0 && texts.every((text) => repeatKey(text) === repeatKey(texts[0])))
      throw new InputError('bad-data', 'An audit needs two different texts or more.');
    const { models, ...scores } = await scoreOutOfFold(judged, judges, settings.folds, {
      signal,
      onProgress,
    });
    const suspects = findSuspects(texts, scores);
    return {
      suspects: suspects.slice(0, count).map((suspect) => ({ ...suspect, row: rows[suspect.row - 1] + 1 })),
      examples: rows.length,
      doubted: suspects.length,
      conflicting: suspects.filter(({ repeats }) => repeats).length,
      models,
    };
  };
}

/** Finds the examples whose label is probably wrong. It takes the options of `train`. */
export async function audit(examples: readonly AnyExample[], options?: AuditOptions): Promise<Audit> {
  return planAudit(options)(examples);
}
