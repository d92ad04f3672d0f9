import { InputError, type StoredModel } from '@covtinet/core';
import { isOftenUnspaced } from '@covtinet/task';
import { withClassWeights } from './class-weights.js';
import type { AnyKind, AnySettings, FitContext, Fitted, Scored } from './kind.js';
import { planFolds } from './plan-folds.js';
import { NO_ROWS, pickRows, priorOf, rejoined, type Rows, type Task } from './task.js';

/** Folds are scored until they hold this many texts. */
const ENOUGH_TO_CALIBRATE = 500;

/** Texts that a model did not learn from, and what it made of them. */
export interface HeldOut {
  rows: Rows;
  scored: Scored;
}

/** A model that has been fitted, and not yet calibrated. */
export interface Trial {
  model: StoredModel;
  heldOut?: HeldOut;
}

/** What a kind has fitted, with all of a manifest that comes from the task. */
export function storedOf(
  { manifest, parts, members }: Fitted,
  task: Task,
  { model, seed }: AnySettings,
): StoredModel {
  const { labels, dataHash, train } = task;
  const atLeastOne = train.targets.every(({ length }) => length > 0);
  const multiLabel = task.multiLabel ? { thresholds: labels.map(() => 0.5), atLeastOne } : undefined;
  const shared = { kind: model, labels, multiLabel, prior: priorOf(task), seed, dataHash };
  const unspaced = isOftenUnspaced(train.texts) && { unspaced: true };
  const training = { trainedOn: train.texts.length, ...unspaced, ...manifest?.training };
  return { manifest: { ...shared, preprocessing: {}, settings: {}, ...manifest, training }, parts, members };
}

export async function scoreWith(
  model: StoredModel,
  texts: readonly string[],
  { engine }: FitContext,
): Promise<Scored> {
  const scorer = await engine.kindOf(model.manifest.kind).open(model, engine);
  return scorer.score(texts).finally(() => scorer.dispose?.());
}

function joinScored(parts: Scored[], sizes: number[]): Scored {
  const starts = sizes.map((_, part) => sizes.slice(0, part).reduce((a, b) => a + b, 0));
  return {
    scores: Float64Array.from(parts.flatMap(({ scores }) => [...scores])),
    blank: parts.flatMap(({ blank = [] }, part) => blank.map((row) => starts[part] + row)),
    typicality: parts[0].typicality && parts.flatMap(({ typicality }) => Array.from(typicality!)),
  };
}

/** The rows that were split off, as one fold of the rejoined task, or else stratified folds. */
export function usualFolds(task: Task, seed: number, enough = ENOUGH_TO_CALIBRATE): number[][] {
  if (!task.isSplit) return planFolds(task, seed, enough);
  return [task.valid.texts.map((_, row) => task.train.texts.length + row)];
}

/**
 * Fits a kind, and scores texts that it has not learnt from. One that `needsValidation` is scored on the validation rows.
 * Any other learns from every example, and is scored on the given validation rows or else out of fold: on `folds`, which
 * number the rows of the rejoined task.
 */
export async function tryKind(
  kind: AnyKind,
  given: Task,
  settings: AnySettings,
  context: FitContext,
  folds?: number[][],
): Promise<Trial> {
  if (given.train.soft && !kind.softLabels)
    throw new InputError('bad-data', `${settings.model} cannot learn from \`softLabels\`.`, {
      remedy: 'Leave them out, or use logistic or a network.',
    });
  const task = kind.needsValidation ? given : rejoined(given);
  const usualWeights = task.multiLabel || settings.classWeights ? undefined : kind.usualClassWeights;
  const fit = (part: Task, own: FitContext): Promise<Fitted> =>
    kind.fit(withClassWeights(part, usualWeights), settings, own);
  const fitted = await fit(task, context);
  await using _held = { [Symbol.asyncDispose]: async () => fitted.dispose?.() };
  const model = storedOf(fitted, task, settings);
  if (task.valid.texts.length > 0) {
    const { validScores: scores } = fitted;
    const scored = scores ? { scores } : await scoreWith(model, task.valid.texts, context);
    return { model, heldOut: { rows: task.valid, scored } };
  }
  if (kind.needsValidation) return { model };

  const refitWithout = async (heldOut: readonly number[]): Promise<Scored> => {
    const isHeld = new Set(heldOut);
    const rest = pickRows(
      task.train,
      [...task.train.texts.keys()].filter((row) => !isHeld.has(row)),
    );
    const part = { ...task, train: rest, valid: NO_ROWS };
    const quiet = { engine: context.engine, signal: context.signal };
    return scoreWith(
      storedOf(await fit(part, quiet), part, settings),
      pickRows(task.train, heldOut).texts,
      quiet,
    );
  };
  const planned = folds ?? usualFolds(given, settings.seed);
  const parts: Scored[] = [];
  for (const fold of planned) {
    context.signal?.throwIfAborted();
    parts.push(await (fitted.crossScore ?? refitWithout)(fold));
  }
  if (parts.length === 0) return { model };
  const scored = joinScored(
    parts,
    planned.map(({ length }) => length),
  );
  return { model, heldOut: { rows: pickRows(task.train, planned.flat()), scored } };
}
