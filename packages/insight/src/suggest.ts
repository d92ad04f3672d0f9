import { trainedTexts } from '@covtinet/classifiers-core';
import {
  counted,
  InputError,
  note,
  noteTexts,
  parseCall,
  type MultiLabelRule,
  type ProgressEvent,
  type RunControl,
} from '@covtinet/core';
import { repeatKey } from '@covtinet/task';
import { z } from 'zod';
import type { Candidate } from './choose-varied.js';
import type { Predictor } from './log-odds.js';

/** The picks come from this many times as many of the most uncertain texts. */
const SHORTLISTED = 6;
const TEXTS_AT_ONCE = 10_000;

export const suggestOptions = z.strictObject({
  count: z.int().min(1).default(50),
  /** Texts to leave out, beside those that the model was trained on. */
  labelled: z.array(z.string()).readonly().optional(),
});

export type SuggestOptions = z.input<typeof suggestOptions> & RunControl;

export interface Suggestion {
  /** Its position among the texts, from 1. */
  row: number;
  text: string;
  /** From 0 to 1, which it is where the model is exactly between two answers. */
  uncertainty: number;
}

function uncertaintyOf(probabilities: number[], rule?: MultiLabelRule): number {
  if (!rule) {
    const [first, second] = probabilities.toSorted((a, b) => b - a);
    return 1 - (first - second);
  }
  // The label that is nearest to its threshold decides.
  return rule.thresholds.reduce((most, threshold, label) => {
    const share = probabilities[label];
    return Math.max(most, (share < threshold ? share / threshold : (1 - share) / (1 - threshold)) || 0);
  }, 0);
}

/** The positions of the texts that are new: not empty, not labelled, and no repeat of an earlier one. */
function openRows(
  model: Predictor,
  texts: readonly string[],
  labelled: readonly string[] | undefined,
  control: RunControl,
): number[] {
  const wasTrainedOn = trainedTexts(model.digest);
  if (!wasTrainedOn && !labelled)
    note(
      control,
      'This model does not say which texts it was trained on. Give them as `labelled`, so that they are left out.',
    );
  const known = new Set(labelled?.map(repeatKey));
  const seen = new Set<string>();
  const rows: number[] = [];
  let done = 0;
  texts.forEach((text, row) => {
    const key = repeatKey(text);
    if (key === '' || seen.has(key)) return;
    seen.add(key);
    if (known.has(key) || wasTrainedOn?.(text)) done++;
    else rows.push(row);
  });
  if (done > 0) note(control, `Left out ${counted(done, 'labelled text')}.`);
  return rows;
}

/** Chooses the texts that are most worth labelling next: those that the model is unsure of, and unlike each other. */
export async function suggest(
  model: Predictor,
  texts: readonly string[],
  options?: SuggestOptions,
): Promise<Suggestion[]> {
  const { settings, control } = parseCall(suggestOptions, options);
  if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string'))
    throw new InputError('bad-data', 'The texts must be an array of strings.');
  const rows = openRows(model, texts, settings.labelled, control);
  if (rows.length < settings.count)
    note(control, `The pool has only ${counted(rows.length, 'unlabelled text')}.`);

  const remarks = new Map<string, number>();
  let shortlist: (Candidate & Suggestion)[] = [];
  for (let first = 0; first < rows.length; first += TEXTS_AT_ONCE) {
    const onProgress = (event: ProgressEvent): void => {
      if (event.type === 'progress')
        control.onProgress?.({ ...event, done: first + event.done, total: rows.length });
      else if (event.tally)
        remarks.set(event.tally.remark, (remarks.get(event.tally.remark) ?? 0) + event.tally.count);
    };
    const batch = rows.slice(first, first + TEXTS_AT_ONCE);
    const answers = await model.predict(
      batch.map((row) => texts[row]),
      { signal: control.signal, onProgress },
    );
    const found = answers.map(({ scores }, place) => {
      const probabilities = model.labels.map((label) => scores[label]);
      const row = batch[place];
      return {
        row: row + 1,
        text: texts[row],
        uncertainty: uncertaintyOf(probabilities, model.multiLabel),
        probabilities,
      };
    });
    shortlist = shortlist
      .concat(found)
      .sort((a, b) => b.uncertainty - a.uncertainty)
      .slice(0, SHORTLISTED * settings.count);
  }
  for (const [remark, count] of remarks) noteTexts(control, count, rows.length, remark);
  const { chooseVaried } = await import('./choose-varied.js');
  const chosen = await chooseVaried(shortlist, settings.count, control.signal);
  return chosen.map(({ row, text, uncertainty }) => ({ row, text, uncertainty }));
}
