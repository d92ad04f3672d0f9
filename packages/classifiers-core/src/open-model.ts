import { indexOfLargest, InputError, type Manifest, type StoredModel } from '@covtinet/core';
import { calibrated } from './calibration.js';
import { familiarityOf } from './familiarity.js';
import type { Engine, Scored } from './kind.js';

/** A model's answers for some texts. */
export interface Answers {
  /** For each text, the probability of each label. */
  probabilities: number[][];
  /** For each text, if the model has it. */
  familiarity?: number[];
  remarks: Record<string, number[]>;
  /** The positions of the texts in which the model knows nothing. */
  blank: number[];
}

export const largest = (values: ArrayLike<number>): number => values[indexOfLargest(values)];

/** Each text's row of `scores`. */
export function rowsOf(scores: Scored['scores'], classes: number): Scored['scores'][] {
  return Array.from({ length: scores.length / classes }, (_, row) =>
    scores.subarray(row * classes, (row + 1) * classes),
  );
}

/** Applies what the shared steps learnt to a kind's scores. */
export function answersOf(
  { scores, remarks = {}, blank = [], typicality, familiarity: inherited }: Scored,
  manifest: Manifest,
): Answers {
  const { labels, calibration, prior, familiarity: quantiles } = manifest;
  if (!scores.every(Number.isFinite))
    throw new InputError('bad-model', 'The model is damaged: a score is not a number.', {
      remedy: 'Copy it again.',
    });
  const probabilities = rowsOf(scores, labels.length).map((row) =>
    calibrated(row, calibration, Boolean(manifest.multiLabel)),
  );
  const familiarity = quantiles
    ? probabilities.map((row, text) => familiarityOf(typicality?.[text] ?? largest(row), quantiles))
    : inherited && Array.from(inherited);
  for (const text of blank) {
    if (prior) probabilities[text] = prior;
    if (familiarity) familiarity[text] = 0;
  }
  return { probabilities, familiarity, remarks, blank };
}

/** Opens a stored model of any kind, as a function from texts to probabilities. */
export async function openModel(
  model: StoredModel,
  engine: Engine,
): Promise<(texts: readonly string[]) => Promise<Answers>> {
  const scorer = await engine.kindOf(model.manifest.kind).open(model, engine);
  return async (texts) => answersOf(await scorer.score(texts), model.manifest);
}
