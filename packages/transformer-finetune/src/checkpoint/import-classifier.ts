import { describeIssues, InputError, type RunControl, type StoredModel } from '@covtinet/core';
import { Scope } from '@covtinet/training';
import { z } from 'zod';
import { classifierNetwork, FROM_IDS } from '../encoder/classifier.js';
import { readingSchema } from '../read-tokens.js';
import { toStored } from '../stored-transformer.js';
import { readCheckpoint, usualMaxLength } from './open-checkpoint.js';
import { readWeights } from './read-weights.js';
import { openSource } from './source.js';

const headSchema = z.object({
  architectures: z.array(z.string()).nullish(),
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
  num_labels: z.int().min(1).max(1e6).default(2),
  problem_type: z.string().nullish(),
  // What our own export adds.
  thresholds: z.array(z.number()).optional(),
  at_least_one_label: z.boolean().default(false),
  text_preset: readingSchema.omit({ maxLength: true }).default({ normalize: 'none' }),
});

/** A fine-tuned sequence classifier of the hub or a folder, with its head and labels, as a stored `hf:` model. */
export async function importClassifier(reference: string, control: RunControl = {}): Promise<StoredModel> {
  const checkpoint = await readCheckpoint(await openSource(reference, control), control, {
    asInPython: true,
  });
  const { source, config, tokenizer } = checkpoint;
  const refuse = (problem: string, remedy?: string): InputError =>
    new InputError('bad-model', problem, { file: source.name, remedy });
  const { data: head, error } = headSchema.safeParse(config.json);
  if (error) throw refuse(`These settings are not supported: ${describeIssues(error)}.`);
  const { architectures, id2label, thresholds, problem_type: problem } = head;
  if (architectures?.length && !architectures.some((name) => name.endsWith('ForSequenceClassification')))
    throw refuse(
      `This is a ${architectures[0]}, which does not label whole texts.`,
      'Train a classifier on it first.',
    );

  const count = id2label ? Object.keys(id2label).length : head.num_labels;
  if (count < 2 || problem === 'regression')
    throw refuse('This model gives a number, not a choice among labels.');
  const labels = Array.from({ length: count }, (_, id) => (id2label ? id2label[id] : `LABEL_${id}`));
  if (
    new Set(labels.filter((label) => label !== undefined)).size < count ||
    (thresholds ?? labels).length !== count
  )
    throw refuse('Its id2label does not give each output a name of its own.');
  const multiLabel =
    problem === 'multi_label_classification'
      ? { thresholds: thresholds ?? labels.map(() => 0.5), atLeastOne: head.at_least_one_label }
      : undefined;

  const scope = new Scope();
  classifierNetwork({ config, classes: count }).logits(scope, FROM_IDS);
  const reading = { ...head.text_preset, maxLength: await usualMaxLength(checkpoint) };
  const weights = await readWeights(source, config.family.prefix, scope.shapes, new Map());
  await source.complete?.();
  const { parts, ...description } = toStored({ config, reading, tokenizer, weights });
  return {
    manifest: { kind: `hf:${source.name}`, labels, multiLabel, ...description, seed: 0, dataHash: '' },
    parts,
  };
}
