import type { AnySettings, FitContext, Fitted, Task } from '@covtinet/classifiers-core';
import { readTrainingWords } from '@covtinet/task/presets';
import { fitFeatures } from './features/fit-features.js';
import { columnMoments, compactPlanes } from './learners/compact-planes.js';
import type { Learner, Problem } from './learners/learner.js';
import { floatPlanes } from './learners/linear.js';
import { scoreRows } from './open-classic.js';
import { featureSettings, learnerSettings, type FeatureSettings } from './settings.js';

/** Calibration needs a forest's spread of votes, which a few trees show. */
const TREES_OF_A_FOLD = 25;
const PROGRESS_INTERVAL_MS = 50;

export async function fitClassic(
  learner: Learner,
  task: Task,
  settings: AnySettings & FeatureSettings,
  context: FitContext,
): Promise<Fitted> {
  const words = readTrainingWords(task.train.texts, 'training', settings, context);
  const { rows, parts } = await fitFeatures(words, settings, context);
  const own = learnerSettings.parse(settings);
  const shape = { width: rows.width, classes: task.labels.length, multiLabel: task.multiLabel };

  let reported = 0;
  const problem: Problem = {
    ...task.train,
    ...shape,
    rows,
    members: [...words.keys()],
    settings: { ...own, seed: settings.seed },
    report(done, total) {
      context.signal?.throwIfAborted();
      if (performance.now() - reported < PROGRESS_INTERVAL_MS) return;
      reported = performance.now();
      context.onProgress?.({ type: 'progress', stage: 'Training', done, total, unit: 'parts' });
    },
  };
  const learnt = learner.fit(problem);
  return {
    manifest: {
      preprocessing: featureSettings.parse(settings),
      settings: own,
      training: { features: rows.width },
    },
    parts: {
      ...parts,
      learner: learnt.planes ? compactPlanes(floatPlanes(learnt, shape), columnMoments(rows)) : learnt,
    },
    async crossScore(heldOut) {
      const isHeld = new Set(heldOut);
      const arrays = learner.fit({
        ...problem,
        members: problem.members.filter((row) => !isHeld.has(row)),
        settings: { ...problem.settings, trees: Math.min(TREES_OF_A_FOLD, own.trees) },
      });
      return scoreRows(learner.open(arrays, shape), rows, heldOut, shape.classes);
    },
  };
}
