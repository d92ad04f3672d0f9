import type { StoredModel } from '@covtinet/core';
import { calibrate, calibrated } from './calibration.js';
import { quantilesOf } from './familiarity.js';
import { isLopsided, scoreOn, shiftsForMacroF1, thresholdsFor } from './fit-decision.js';
import type { AnyKind, AnySettings, FitContext } from './kind.js';
import { largest, rowsOf } from './open-model.js';
import { metricOf, type SharedSettings } from './options.js';
import { pickRows, type Task } from './task.js';
import { storedOf, tryKind, type Trial } from './try-kind.js';

/** Gives a model its calibration, its decision and its familiarity, all from the texts that it did not learn from. */
export function settle(
  { model, heldOut }: Trial,
  { usualScale = 1 }: Pick<AnyKind, 'usualScale'>,
  settings: Pick<SharedSettings, 'metric' | 'classWeights'>,
): StoredModel {
  const manifest = { ...model.manifest };
  const { labels } = manifest;
  const prior = manifest.prior!;
  const isBlank = new Set(heldOut?.scored.blank);
  const known = [...(heldOut?.rows.texts.keys() ?? [])].filter((row) => !isBlank.has(row));
  if (!heldOut || known.length === 0) {
    if (usualScale !== 1)
      manifest.calibration = { scales: labels.map(() => usualScale), shifts: labels.map(() => 0) };
    return { ...model, manifest };
  }

  const multiLabel = Boolean(manifest.multiLabel);
  const metric = metricOf({ multiLabel }, settings);
  const rows = pickRows(heldOut.rows, known);
  const allScores = rowsOf(heldOut.scored.scores, labels.length);
  const scores = known.map((row) => allScores[row]);
  const mayShift = multiLabel || Boolean(settings.classWeights) || isLopsided(scores, rows);
  const calibration = calibrate({ scores, rows }, { prior, multiLabel, usualScale, mayShift });
  const probabilities = (): number[][] => scores.map((row) => calibrated(row, calibration, multiLabel));
  if (manifest.multiLabel) {
    manifest.multiLabel = {
      ...manifest.multiLabel,
      thresholds: thresholdsFor(metric, probabilities(), rows.targets),
    };
  } else if (mayShift && metric === 'macroF1' && !settings.classWeights) {
    shiftsForMacroF1(probabilities(), rows, prior).forEach(
      (shift, label) => (calibration.shifts[label] += shift),
    );
  }
  const settled = probabilities();
  const { typicality } = heldOut.scored;
  manifest.calibration = calibration;
  manifest.familiarity = quantilesOf(typicality ? known.map((row) => typicality[row]) : settled.map(largest));
  const score = scoreOn(metric, settled, rows.targets, manifest.multiLabel);
  manifest.training = {
    ...manifest.training,
    calibratedOn: known.length,
    heldOut: { metric, score, examples: known.length },
  };
  return { ...model, manifest };
}

/** From a task to a stored model, for any kind. */
export async function fitModel(
  kind: AnyKind,
  task: Task,
  settings: AnySettings,
  context: FitContext,
): Promise<StoredModel> {
  if (kind.composite) return storedOf(await kind.fit(task, settings, context), task, settings);
  return settle(await tryKind(kind, task, settings, context), kind, settings);
}
