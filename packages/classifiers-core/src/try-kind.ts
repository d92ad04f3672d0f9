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

/** Fits a kind on the whole of `task`, with its usual class weights. */
export function fitKind(
  kind: AnyKind,
  task: Task,
  settings: AnySettings,
  context: FitContext,
): Promise<Fitted> {
  if (task.train.soft && !kind.softLabels)
    throw new InputError('bad-data', `${settings.model} cannot learn from \`softLabels\`.`, {
      remedy: 'Leave them out, or use logistic or a network.',
    });
  const usualWeights = task.multiLabel || settings.classWeights ? undefined : kind.usualClassWeights;
  return kind.fit(withClassWeights(task, usualWeights), settings, context);
}

/** A `crossScore` for any kind, which fits it again. `split` makes a task of the other rows. */
export function refitting(
  kind: AnyKind,
  task: Task,
  settings: AnySettings,
  { engine, signal }: FitContext,
  split = (rest: number[]): Task => ({ ...task, train: pickRows(task.train, rest), valid: NO_ROWS }),
): NonNullable<Fitted['crossScore']> {
  return async (heldOut) => {
    const isHeld = new Set(heldOut);
    const part = split([...task.train.texts.keys()].filter((row) => !isHeld.has(row)));
    const fitted = await fitKind(kind, part, settings, { engine, signal });
    await fitted.dispose?.();
    return scoreWith(storedOf(fitted, part, settings), pickRows(task.train, heldOut).texts, {
      engine,
      signal,
    });
  };
}

export async function scoreFolds(
  task: Task,
  folds: number[][],
  crossScore: NonNullable<Fitted['crossScore']>,
  signal?: AbortSignal,
): Promise<HeldOut> {
  const parts: Scored[] = [];
  for (const fold of folds) {
    signal?.throwIfAborted();
    parts.push(await crossScore(fold));
  }
  return {
    rows: pickRows(task.train, folds.flat()),
    scored: joinScored(
      parts,
      folds.map(({ length }) => length),
    ),
  };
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
  const task = kind.needsValidation ? given : rejoined(given);
  const fitted = await fitKind(kind, task, settings, context);
  await using _held = { [Symbol.asyncDispose]: async () => fitted.dispose?.() };
  const model = storedOf(fitted, task, settings);
  if (task.valid.texts.length > 0) {
    const { validScores: scores } = fitted;
    const scored = scores ? { scores } : await scoreWith(model, task.valid.texts, context);
    return { model, heldOut: { rows: task.valid, scored } };
  }
  if (kind.needsValidation) return { model };

  const planned = folds ?? usualFolds(given, settings.seed);
  if (planned.length === 0) return { model };
  const crossScore = fitted.crossScore ?? refitting(kind, task, settings, context);
  return { model, heldOut: await scoreFolds(task, planned, crossScore, context.signal) };
}
