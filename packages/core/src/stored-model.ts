import { z } from 'zod';
import type { NamedArrays } from './arrays.js';

/** Of folders and bundles alike. */
export const FORMAT_VERSION = 2;
/** How deep ensembles may lie within ensembles, which also ends a folder that links to itself. */
export const MAX_NESTING = 16;
export const MAX_MEMBERS = 10_000;

/** It names a file, so it cannot lead out of a folder. */
export const partName = z.string().regex(/^[\w-]+$/);

const numbers = z.array(z.number());
const facts = z.record(z.string(), z.unknown());

/** logit = scale · score + shift, for each label. */
const calibrationSchema = z.object({ scales: numbers, shifts: numbers });

export const manifestSchema = z.object({
  kind: z.string(),
  labels: z.array(z.string()).min(2),
  multiLabel: z.object({ thresholds: numbers, atLeastOne: z.boolean() }).optional(),
  /** Without it, the scores are the logits. */
  calibration: calibrationSchema.optional(),
  /** Each label's share of the training texts: the answer for a text of which the model knows nothing. */
  prior: numbers.optional(),
  /** Evenly spaced quantiles of how typical the held-out training texts were, ascending. */
  familiarity: numbers.min(2).optional(),
  preprocessing: facts,
  settings: facts,
  seed: z.number(),
  dataHash: z.string(),
  /** How training went. Nothing in it is needed to predict. */
  training: facts.optional(),
  /** What `explain` and `suggest` need of the training texts. */
  digest: z.object({ keywords: z.array(z.string()), texts: z.string().optional() }).optional(),
});

export type Calibration = z.output<typeof calibrationSchema>;
export type Manifest = z.output<typeof manifestSchema>;

/** A model as data: what a folder or a bundle holds. */
export interface StoredModel {
  manifest: Manifest;
  parts: Record<string, NamedArrays>;
  /** The whole models that an ensemble is made of. */
  members?: StoredModel[];
}

/** Whether each list of numbers in a manifest has one for each label. */
export function fitsLabels({ labels, multiLabel, calibration, prior }: Manifest): boolean {
  return [multiLabel?.thresholds, calibration?.scales, calibration?.shifts, prior].every(
    (list) => !list || list.length === labels.length,
  );
}
