import { asMultiLabel, countLeaks, matchLabels, splitExamples, unifyLabels } from '@covtinet/task';
import { InputError, labelsOf, note, oneOrMany, type AnyExample, type RunControl } from '@covtinet/core';
import { z } from 'zod';
import { hashExamples } from './hash-examples.js';

/** A smaller validation set would pick an epoch by chance, and the examples are better spent on training. */
const MIN_SPLIT_VALIDATION = 30;

export const taskOptions = z.object({
  /** Whether a text may have any number of labels. Examples with `labels` imply it. */
  multiLabel: z.boolean().default(false),
  /** The share of the examples that is set aside for validation when `valid` is not given. */
  validFraction: z.number().min(0).max(0.5).default(0.1),
});

/** Unlabelled text: files, globs, or texts in memory. */
export const corpusOption = oneOrMany(z.union([z.string(), z.object({ texts: z.array(z.string()) })]));

const examplesSchema = z.array(
  z
    .object({ text: z.string(), label: z.string().optional(), labels: z.array(z.string()).optional() })
    .refine(({ label, labels }) => (label ?? labels) !== undefined, 'it has no label'),
);

export interface LabelledTexts {
  texts: string[];
  /** The numbers of each text's labels. */
  targets: number[][];
}

/** What every model learns from. */
export interface Task {
  labels: string[];
  multiLabel: boolean;
  train: LabelledTexts;
  valid: LabelledTexts;
  dataHash: string;
  validHash?: string;
}

type Settings = z.output<typeof taskOptions> & { seed: number };

/** Settles and numbers the labels, and sets validation examples aside where none are given. */
export function prepareTask(
  given: { examples: readonly AnyExample[]; valid?: readonly AnyExample[] },
  settings: Settings,
  control: RunControl,
): Task {
  const filled = usable(given.examples, control);
  const multiLabel = settings.multiLabel || filled.some((example) => 'labels' in example);
  const shaped = (list: AnyExample[]): AnyExample[] => (multiLabel ? asMultiLabel(list) : list);
  const { examples, labels } = unifyLabels(shaped(filled));
  const { kept, heldOut } = given.valid
    ? { kept: examples, heldOut: matchLabels(shaped(usable(given.valid, control)), labels) }
    : splitOff(examples, settings, control);
  if (!multiLabel && heldOut.some((example) => 'labels' in example)) {
    throw new InputError(
      'bad-data',
      'The validation examples have `labels`, but the training examples do not.',
    );
  }
  const leaks = given.valid ? countLeaks(kept, heldOut) : 0;
  if (leaks > 0) note(control, `${leaks} of ${heldOut.length} validation texts are also training texts.`);

  const numberOf = new Map(labels.map((label, index) => [label, index]));
  const numbered = (part: AnyExample[]): LabelledTexts => ({
    texts: part.map(({ text }) => text),
    targets: part.map((example) => labelsOf(example).map((label) => numberOf.get(label)!)),
  });
  return {
    labels,
    multiLabel,
    train: numbered(kept),
    valid: numbered(heldOut),
    dataHash: hashExamples(given.examples),
    validHash: given.valid && hashExamples(given.valid),
  };
}

function usable(examples: readonly AnyExample[], control: RunControl): AnyExample[] {
  const { error } = examplesSchema.safeParse(examples);
  if (error) {
    const [{ path, message }] = error.issues;
    throw new InputError(
      'bad-data',
      `Examples must be a list of { text, label } or { text, labels }. At [${path.join('.')}]: ${message}.`,
    );
  }
  const filled = examples.filter(
    (example) => example.text.trim() !== '' && ('labels' in example || example.label.trim() !== ''),
  );
  if (filled.length < examples.length)
    note(control, `Skipped ${examples.length - filled.length} examples with no text or no label.`);
  return filled;
}

function splitOff(
  examples: AnyExample[],
  { validFraction, seed }: Settings,
  control: RunControl,
): { kept: AnyExample[]; heldOut: AnyExample[] } {
  if (examples.length * validFraction < MIN_SPLIT_VALIDATION) {
    if (validFraction > 0) note(control, 'There are too few examples to set some aside for validation.');
    return { kept: examples, heldOut: [] };
  }
  const split = splitExamples(examples, { fraction: validFraction, seed });
  note(control, `Set ${split.heldOut.length} of ${examples.length} examples aside for validation.`);
  return split;
}
