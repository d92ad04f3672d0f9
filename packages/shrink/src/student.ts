// The student: a linear model of n-grams, fitted to the logarithms of the teacher's probabilities.
import { planeLabels, type SparseRows } from '@covtinet/classifiers-classic/fitting';
import type { Fitted } from '@covtinet/classifiers-core';
import { InputError, type RunControl, type ShapedArray } from '@covtinet/core';
import { readTrainingWords, readWords } from '@covtinet/task/presets';
import type { z } from 'zod';
import { bytesFor, chooseFeatures, packWeights } from './fit-to-size.js';
import type { Lessons } from './lessons.js';
import type { studentOptions } from './options.js';
import { fitRidge } from './ridge.js';
import { featureParts, studentFeatures, studentSettings } from './student-features.js';

const PENALTY = 1;
const PHRASE_WEIGHT = 0.4;
/** This much probability is spread over the labels first, so that nothing is spent on how unlikely the unlikely ones are. */
const SMOOTHING = 0.1;
const FEWEST_NGRAMS = 100;

/** [texts, planes]: log-odds, or with many labels that exclude each other, log-probabilities less their mean. */
function targetsOf({ labels, multiLabel, texts, probabilities }: Lessons, planes: number[]): Float32Array {
  const classes = labels.length;
  const isOdds = Boolean(multiLabel) || classes === 2;
  const targets = new Float32Array(texts.length * planes.length);
  for (let row = 0; row < texts.length; row++) {
    const logs = planes.map((label) => {
      const probability = probabilities[row * classes + label];
      const against = isOdds ? 1 - probability + SMOOTHING / 2 : 1;
      return Math.log((probability + SMOOTHING / (isOdds ? 2 : classes)) / against);
    });
    const mean = isOdds ? 0 : logs.reduce((a, b) => a + b) / classes;
    logs.forEach((value, plane) => (targets[row * planes.length + plane] = value - mean));
  }
  return targets;
}

/**
 * Chooses the n-grams, and gives a function that fits the student without some whole texts and their phrases.
 * `reserved` bytes of the size are for the rest of the saved model.
 */
export async function prepareStudent(
  lessons: Lessons,
  { size, normalize, seed }: z.output<typeof studentOptions>,
  reserved: number,
  control: RunControl,
): Promise<(without: ReadonlySet<number>) => Fitted> {
  const { labels, multiLabel, texts, labelled, wholes, sources } = lessons;
  const planes = planeLabels({ classes: labels.length, multiLabel: Boolean(multiLabel) });
  const bytes = size * 1e6 - reserved;
  const lacking = bytesFor(FEWEST_NGRAMS, planes.length) - bytes;
  if (lacking > 0)
    throw new InputError('bad-option', `A model of ${labels.length} labels does not fit in ${size} MB.`, {
      remedy: `Set \`size\` to ${Math.ceil(size * 1e3 + lacking / 1e3) / 1e3} or more.`,
    });

  const words = [
    ...readTrainingWords(texts.slice(0, wholes), 'training', { normalize }, control),
    ...readWords(texts.slice(wholes), { normalize }, control.signal).words,
  ];
  const regression = {
    targets: targetsOf(lessons, planes),
    weights: texts.map((_, row) => (row < wholes ? 1 : PHRASE_WEIGHT)),
    penalty: PENALTY,
    seed,
    signal: control.signal,
  };
  let fits = 0;
  const fit = (rows: SparseRows, without?: ReadonlySet<number>): ShapedArray<Float32Array> => {
    control.onProgress?.({ type: 'progress', stage: 'Distilling', done: fits++, unit: 'fits' });
    // The teacher's scores of any phrase tell something of every example that it has learnt, so a fit that is to be
    // scored on examples does without them.
    const end = without?.values().some((row) => row < labelled) ? wholes : texts.length;
    const members = [...texts.keys()].filter(
      (row) => row < end && words[row].length > 0 && !without?.has(sources[row]),
    );
    return fitRidge({ ...regression, rows, members });
  };
  const all = await studentFeatures(words, wholes, normalize, control);
  const features = chooseFeatures(all, planes.length, bytes, fit);
  return (without) => ({
    // The softmax of a linear model's scores is what that kind is, so everything that opens one opens this.
    manifest: {
      kind: 'logistic',
      preprocessing: studentSettings(normalize),
      training: { features: features.rows.width },
    },
    parts: {
      ...featureParts(features),
      learner: packWeights(features, fit(features.rows, without), bytes),
    },
  });
}
