import { chooseLabels, indexOfLargest, type MultiLabelRule } from '@covtinet/core';
import { scoreClassification, scoreMultiLabel, tuneThresholds } from '@covtinet/metrics';
import { centredLogs } from './calibration.js';
import type { Metric } from './options.js';
import { labelWeights, type Rows } from './task.js';

type Probabilities = readonly ArrayLike<number>[];

/** The powers of 1 / prior that are tried. 0 gives the most right answers, and 1 the best mean recall. */
const POWERS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
/** A higher power must gain this much, since it costs accuracy. */
const LEAST_GAIN = 0.002;
/** A label is misjudged if it is given this many times too seldom or too often. */
const LOPSIDED = 2;
/** For macro-F1, a label with this many texts gets a threshold of its own. */
const MACRO_SUPPORT = 5;
/** With this many texts, a threshold that was tuned on them is as good a guide as the theory. */
const TRUSTED_TEXTS = 100;

/** The metric of the labels that these probabilities give. */
export function scoreOn(
  metric: Metric,
  found: Probabilities,
  targets: readonly (readonly number[])[],
  rule?: MultiLabelRule,
): number {
  const names = (labels: readonly number[]): string[] => labels.map(String);
  if (!rule)
    return scoreClassification(
      targets.map(String),
      found.map((row) => String(indexOfLargest(row))),
    )[metric];
  const chosen = found.map((row) => names(chooseLabels(row, rule)));
  return scoreMultiLabel(targets.map(names), chosen, names([...rule.thresholds.keys()]))[metric];
}

/**
 * The macro-F1 of taking the label with the largest probability × boost. A rare label has too few texts to tell the best
 * boost from chance, so each text counts half as its true label and half as its probabilities.
 */
function smoothedMacroF1(found: Probabilities, rows: Rows, boosts: number[]): number {
  const support = labelWeights(rows, boosts.length).map((weight) => weight / 2);
  const right = boosts.map(() => 0);
  const chosen = boosts.map(() => 0);
  found.forEach((row, index) => {
    const weight = rows.weights[index];
    let best = 0;
    for (let label = 0; label < boosts.length; label++) {
      support[label] += (weight * row[label]) / 2;
      if (row[label] * boosts[label] > row[best] * boosts[best]) best = label;
    }
    chosen[best] += weight;
    right[best] += (weight * (row[best] + Number(rows.targets[index][0] === best))) / 2;
  });
  return (
    right.reduce((sum, hits, label) => sum + ((2 * hits) / (support[label] + chosen[label]) || 0), 0) /
    boosts.length
  );
}

/**
 * Whether a model's own decision gives some label far less often, or far more, than it occurs. If not, it is left alone:
 * a shift would gain about a point on texts like these, and lose more wherever the labels' shares differ.
 */
export function isLopsided(scores: readonly ArrayLike<number>[], rows: Rows): boolean {
  const { length: classes } = scores[0];
  const occurring = labelWeights(rows, classes);
  const chosen = labelWeights({ ...rows, targets: scores.map((row) => [indexOfLargest(row)]) }, classes);
  return chosen.some(
    (weight, label) => weight * LOPSIDED < occurring[label] || weight > LOPSIDED * occurring[label],
  );
}

/** What to add to each label's logit so that the likeliest label serves macro-F1, which counts a rare label as a common one. */
export function shiftsForMacroF1(found: Probabilities, rows: Rows, prior: number[]): number[] {
  const logs = centredLogs(prior);
  const shiftsAt = (power: number): number[] => logs.map((value) => -power * value);
  const scoreAt = (power: number): number => smoothedMacroF1(found, rows, shiftsAt(power).map(Math.exp));
  let best = { power: 0, score: scoreAt(0) };
  for (const power of POWERS) {
    const score = scoreAt(power);
    if (score > best.score + LEAST_GAIN) best = { power, score };
  }
  return shiftsAt(best.power);
}

/** Where each label of a multi-label model starts to apply. An exact match is likeliest at one half. */
export function thresholdsFor(
  metric: Metric,
  found: Probabilities,
  targets: readonly (readonly number[])[],
): number[] {
  if (metric === 'accuracy') return Array.from(found[0], () => 0.5);
  const thresholds = tuneThresholds(found, targets, metric === 'macroF1' ? MACRO_SUPPORT : undefined);
  // For true probabilities the best threshold is half the best F1, which few texts show more surely.
  const ideal = scoreOn(metric, found, targets, { thresholds, atLeastOne: false }) / 2;
  const trust = targets.length / (targets.length + TRUSTED_TEXTS);
  return thresholds.map((threshold) => trust * threshold + (1 - trust) * ideal);
}
