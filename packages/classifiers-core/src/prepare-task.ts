import { InputError, labelsOf, note, type AnyExample, type RunControl } from '@covtinet/core';
import { asMultiLabel, countLeaks, matchLabels, splitExamples, unifyLabels } from '@covtinet/task';
import { z } from 'zod';
import { withClassWeights } from './class-weights.js';
import type { AnySettings } from './kind.js';
import type { Rows, Task } from './task.js';

/** A smaller validation set would pick an epoch by chance, and the examples are better spent on training. */
export const MIN_SPLIT_VALIDATION = 30;

const examplesSchema = z.array(
  z
    .object({
      text: z.string(),
      label: z.string().optional(),
      labels: z.array(z.string()).optional(),
      sampleWeight: z.number().min(0).optional(),
      softLabels: z.record(z.string(), z.number().min(0).max(1)).optional(),
    })
    .refine(({ label, labels }) => (label ?? labels) !== undefined, 'it has no label'),
);

type Settings = Pick<AnySettings, 'multiLabel' | 'validFraction' | 'seed' | 'classWeights'>;

/** Settles and numbers the labels, weighs the examples, and sets some aside for validation where none are given. */
export function prepareTask(
  given: { examples: readonly AnyExample[]; valid?: readonly AnyExample[]; dataHash?: string },
  settings: Settings,
  control: RunControl = {},
): Task {
  const filled = usable(given.examples, control);
  const multiLabel = settings.multiLabel || filled.some((example) => 'labels' in example);
  const shaped = (list: AnyExample[]): AnyExample[] =>
    multiLabel ? asMultiLabel(list).map((example, row) => ({ ...list[row], ...example })) : list;
  const { examples, labels } = unifyLabels(shaped(filled));
  control.signal?.throwIfAborted();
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
  const isSoft = examples.some(({ softLabels }) => softLabels);
  const rowsOf = (part: AnyExample[]): Rows => ({
    texts: part.map(({ text }) => text),
    targets: part.map((example) => labelsOf(example).map((label) => numberOf.get(label)!)),
    weights: part.map(({ sampleWeight = 1 }) => sampleWeight),
    soft: isSoft ? part.map((example) => softTarget(example, labels, multiLabel)) : undefined,
  });
  const isSplit = !given.valid && heldOut.length > 0;
  const { dataHash = '' } = given;
  const task = { labels, multiLabel, train: rowsOf(kept), valid: rowsOf(heldOut), isSplit, dataHash };
  return withClassWeights(task, settings.classWeights);
}

/** With one label a text, the probabilities are scaled to add up to 1. */
function softTarget(example: AnyExample, labels: string[], multiLabel: boolean): number[] {
  const soft = new Map(
    Object.entries(example.softLabels ?? Object.fromEntries(labelsOf(example).map((one) => [one, 1]))),
  );
  const shares = labels.map((label) => soft.get(label) ?? 0);
  const total = multiLabel ? 1 : shares.reduce((a, b) => a + b);
  if (total > 0 && soft.keys().every((label) => labels.includes(label)))
    return shares.map((share) => share / total);
  throw new InputError(
    'bad-data',
    `\`softLabels\` must give probabilities to the labels ${labels.join(', ')}.`,
  );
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
  return filled.filter(({ sampleWeight }) => sampleWeight !== 0);
}

function splitOff(
  examples: AnyExample[],
  { validFraction = 0, seed }: Settings,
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
