import { InputError, note, type Example, type RunControl } from '@covtinet/core';
import { countLeaks, matchLabels, splitExamples, unifyLabels } from '@covtinet/datasets';
import type { Dataset } from '@covtinet/training';
import { z } from 'zod';
import { BIJOY_REMARK, readWords } from '../read-words.js';
import type { TrainSettings } from './options.js';

/** A smaller validation set would pick an epoch by chance, and the examples are better spent on training. */
const MIN_SPLIT_VALIDATION = 30;

const examplesSchema = z.array(z.object({ text: z.string(), label: z.string() }));

export interface PreparedData {
  labels: string[];
  /** The training texts, whole. */
  texts: string[];
  train: Dataset<string[], number>;
  valid: Dataset<string[], number>;
}

/** Settles the labels, sets validation examples aside where none are given, and tokenises. */
export function prepareData(
  given: { examples: readonly Example[]; valid?: readonly Example[] },
  settings: TrainSettings,
  control: RunControl,
): PreparedData {
  const { examples, labels } = unifyLabels(usable(given.examples, control));
  const { kept, heldOut } = given.valid
    ? { kept: examples, heldOut: matchLabels(usable(given.valid, control), labels) }
    : splitOff(examples, settings, control);
  const leaks = given.valid ? countLeaks(kept, heldOut) : 0;
  if (leaks > 0) note(control, `${leaks} of ${heldOut.length} validation texts are also training texts.`);

  const numberOf = new Map(labels.map((label, index) => [label, index]));
  const tokenized = (part: Example[], name: string): Dataset<string[], number> => {
    const { words, remarks } = readWords(
      part.map(({ text }) => text),
      settings,
      settings.maxLength,
    );
    for (const [remark, { length }] of Object.entries(remarks))
      note(control, `${length} of ${part.length} ${name} texts ${remark}`);
    if (2 * words.filter((text) => text.length === 0).length > part.length) {
      throw new InputError(
        'bad-data',
        `Most ${name} texts have no words under the "${settings.normalize}" preset.`,
        {
          remedy: remarks[BIJOY_REMARK]
            ? 'Convert them from Bijoy to Unicode.'
            : 'Check the text column and --normalize.',
        },
      );
    }
    return { items: words, targets: part.map(({ label }) => numberOf.get(label)!) };
  };
  return {
    labels,
    texts: kept.map(({ text }) => text),
    train: tokenized(kept, 'training'),
    valid: tokenized(heldOut, 'validation'),
  };
}

function usable(examples: readonly Example[], control: RunControl): Example[] {
  const { error } = examplesSchema.safeParse(examples);
  if (error) {
    const [{ path, message }] = error.issues;
    throw new InputError(
      'bad-data',
      `Examples must be a list of { text, label } strings. At [${path.join('.')}]: ${message}.`,
    );
  }
  const filled = examples.filter(({ text, label }) => text.trim() !== '' && label.trim() !== '');
  if (filled.length < examples.length)
    note(control, `Skipped ${examples.length - filled.length} examples with no text or no label.`);
  return filled;
}

function splitOff(
  examples: Example[],
  { validFraction, seed }: TrainSettings,
  control: RunControl,
): { kept: Example[]; heldOut: Example[] } {
  if (examples.length * validFraction < MIN_SPLIT_VALIDATION) {
    if (validFraction > 0)
      note(
        control,
        'There are too few examples to set some aside for validation, so the last epoch is kept.',
      );
    return { kept: examples, heldOut: [] };
  }
  const split = splitExamples(examples, { fraction: validFraction, seed });
  note(control, `Set ${split.heldOut.length} of ${examples.length} examples aside for validation.`);
  return split;
}
