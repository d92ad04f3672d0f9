import { Random } from '@covtinet/core';
import { settle } from './fit-model.js';
import type { AnyKind, AnySettings, FitContext } from './kind.js';
import { answersOf } from './open-model.js';
import { allFolds } from './plan-folds.js';
import { MIN_SPLIT_VALIDATION } from './prepare-task.js';
import { NO_ROWS, pickRows, type Task } from './task.js';
import { fitKind, refitting, scoreFolds, storedOf } from './try-kind.js';

/** What models that had not learnt from a row, or from its repeats, make of it. */
export interface CrossPrediction {
  labels: string[];
  /** For each row, the numbers of its labels, and the probability of each label. */
  targets: number[][];
  probabilities: number[][];
  /** If a text may have several labels, where each starts to apply. */
  thresholds?: number[];
}

/** Calibrated out-of-fold probabilities of every training row. They serve accuracy unless a `metric` is given. */
export async function crossPredict(
  kind: AnyKind,
  task: Task,
  settings: AnySettings,
  context: FitContext,
  count: number,
): Promise<CrossPrediction> {
  // A network picks its epoch on some of the other rows, never on those that it is to score.
  function split(rest: number[]): Task {
    const wanted = Math.floor(rest.length * (settings.validFraction ?? 0));
    const valid =
      wanted < MIN_SPLIT_VALIDATION ? [] : new Random(settings.seed, 'valid').shuffle(rest).splice(0, wanted);
    const isSplit = valid.length > 0;
    return {
      ...task,
      train: pickRows(task.train, rest),
      valid: isSplit ? pickRows(task.train, valid) : NO_ROWS,
      isSplit,
    };
  }
  const fitted =
    kind.needsValidation || kind.composite ? undefined : await fitKind(kind, task, settings, context);
  await using _held = { [Symbol.asyncDispose]: async () => fitted?.dispose?.() };
  const crossScore = fitted?.crossScore ?? refitting(kind, task, settings, context, split);
  const folds = allFolds(task, settings.seed, count);
  const scoreFold: typeof crossScore = (fold) => {
    const done = folds.indexOf(fold as number[]);
    context.onProgress?.({
      type: 'progress',
      stage: 'Cross-validating',
      done,
      total: folds.length,
      unit: 'folds',
    });
    return crossScore(fold);
  };
  const heldOut = await scoreFolds(task, folds, scoreFold, context.signal);

  const model = storedOf({ parts: {} }, task, settings);
  const { manifest } = settle({ model, heldOut }, kind, {
    ...settings,
    metric: settings.metric ?? 'accuracy',
  });
  const found = answersOf(heldOut.scored, manifest).probabilities;
  const probabilities = new Array<number[]>(found.length);
  folds.flat().forEach((row, place) => (probabilities[row] = found[place]));
  return {
    labels: task.labels,
    targets: task.train.targets,
    probabilities,
    thresholds: manifest.multiLabel?.thresholds,
  };
}
