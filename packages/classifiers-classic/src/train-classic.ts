import {
  InputError,
  note,
  oneOrMany,
  parseOptions,
  withoutUndefined,
  type AnyExample,
  type Classifier,
  type RunControl,
} from '@covtinet/core';
import { prepareTask, taskOptions, tokenizeTask } from '@covtinet/datasets';
import type { WordVectors } from '@covtinet/embeddings-core';
import { tuneThresholds } from '@covtinet/metrics';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { calibrate, calibrated } from './calibration.js';
import { fitFeatures, openFeatures } from './features/features.js';
import { crossScores } from './cross-scores.js';
import { KIND_NAMES, KINDS } from './kinds.js';
import type { Problem } from './learners/learner.js';
import { featureSettings, learnerSettings } from './settings.js';
import { classicClassifier, engineOptions } from './stored-classic.js';

const vectorSource = z.union([
  z.string(),
  z.custom<WordVectors>((value) => value instanceof Object && 'dim' in value),
]);

export const classicOptions = z.strictObject({
  model: z.enum(KIND_NAMES).default('svm'),
  ...featureSettings.shape,
  ...learnerSettings.shape,
  ...engineOptions.shape,
  ...taskOptions.shape,
  /** No epoch has to be chosen, so by default every example is learnt from. */
  validFraction: taskOptions.shape.validFraction.unwrap().default(0),
  /** For the `vectors` feature, which is the default when this is given. */
  vectors: oneOrMany(vectorSource).default([]),
  /** Training is short, so nothing is kept to resume from. */
  checkpoint: z.string().optional(),
  resume: z.boolean().optional(),
  force: z.boolean().optional(),
});

export type TrainClassicOptions = z.input<typeof classicOptions> &
  RunControl & { valid?: readonly AnyExample[] };

/** Work goes on this long between two looks at the event loop. */
const SLICE_MS = 50;

/** Trains naive Bayes, a linear SVM (the default), logistic regression, a decision tree or a random forest. */
export async function trainClassic(
  examples: readonly AnyExample[],
  options: TrainClassicOptions = {},
): Promise<Classifier> {
  const { valid, signal, onProgress, ...given } = withoutUndefined(options);
  const control = { signal, onProgress };
  const { model, vectors, device = 'cpu' } = parseOptions(classicOptions, given);
  if (!['auto', 'cpu'].includes(device)) note(control, `A classic model runs on the CPU, not on ${device}.`);
  const { learner, defaults } = KINDS[model];
  const settings = parseOptions(classicOptions, {
    ...defaults,
    ...(vectors.length > 0 && { features: ['vectors'] }),
    ...given,
  });
  if (vectors.length > 0 && !settings.features.includes('vectors'))
    throw new InputError('bad-option', 'Word vectors are given, but the features do not use them.', {
      remedy: 'Add `vectors` to --features.',
    });
  const task = prepareTask({ examples, valid }, settings, control);
  const { labels, multiLabel, dataHash } = task;
  const words = tokenizeTask(task, settings, control);
  const { rows, parts } = await fitFeatures(words.train, settings, control);

  let resumed = 0;
  const problem: Problem = {
    ...{
      rows,
      targets: task.train.targets,
      members: [...words.train.keys()],
      classes: labels.length,
      multiLabel,
      settings,
    },
    async pause(done, total) {
      if (performance.now() - resumed < SLICE_MS) return;
      onProgress?.({ type: 'progress', stage: 'Training', done, total, unit: 'parts' });
      await setImmediate();
      signal?.throwIfAborted();
      resumed = performance.now();
    },
  };
  const fitted = await learner.fit(problem);
  const validScores = async (): ReturnType<typeof crossScores> => {
    const [validRows, score] = [
      (await openFeatures(parts, settings))(words.valid),
      learner.open(fitted, { ...problem, width: rows.width }),
    ];
    return { scores: words.valid.map((_, row) => score(validRows, row)), targets: task.valid.targets };
  };
  const { scores, targets } = await (words.valid.length > 0
    ? validScores()
    : crossScores(learner, problem, words.train));
  const calibration = calibrate(scores, targets, labels.length, multiLabel);
  const thresholds = (): number[] =>
    tuneThresholds(
      scores.map((row) => calibrated(row, calibration, true)),
      targets,
    );
  const manifest = {
    ...{ kind: model, labels, dataHash, seed: settings.seed },
    multiLabel: multiLabel
      ? { thresholds: thresholds(), atLeastOne: problem.targets.every(({ length }) => length > 0) }
      : undefined,
    preprocessing: featureSettings.parse(settings),
    settings: { ...learnerSettings.parse(settings), calibration },
    training: { features: rows.width, trainedOn: rows.count, calibratedOn: scores.length },
  };
  return classicClassifier({ manifest, parts: { ...parts, learner: fitted } }, settings);
}
