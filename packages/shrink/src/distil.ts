import {
  answersOf,
  keywordsOf,
  NO_ROWS,
  priorOf,
  settle,
  tryKind,
  type AnySettings,
  type FitContext,
  type Fitted,
  type Task,
} from '@covtinet/classifiers-core';
import type { z } from 'zod';
import { answersBy, estimateOf } from './estimate.js';
import type { Lessons } from './lessons.js';
import type { studentOptions } from './options.js';
import { prepareStudent } from './student.js';

type Settings = AnySettings & z.output<typeof studentOptions> & { lessons: Lessons };

/**
 * The teacher has learnt the examples, and its scores of a corpus give them away, so a student looks better on them than it
 * is. With this many unlabelled texts, it is judged and calibrated on those instead.
 */
const ENOUGH_UNLABELLED = 100;
/** Of a saved model's description, without its labels and digest, and of its files' headers. */
const FIXED_BYTES = 6000;
/** A label's name, and its prior, calibration, threshold, bias and base. */
const LABEL_BYTES = 150;
/** The digest has a hash of each example, in base64, unless they are many. */
const HASHED_TEXT_BYTES = 6;
const MOST_HASHED_BYTES = 110_000;

function reservedBytes(task: Task, labels: string[]): number {
  const digest = { keywords: keywordsOf(task.train, task.labels.length) };
  const { length } = new TextEncoder().encode(JSON.stringify({ digest, labels }, null, 2));
  const hashes = Math.min(HASHED_TEXT_BYTES * task.train.texts.length, MOST_HASHED_BYTES);
  return FIXED_BYTES + LABEL_BYTES * labels.length + length + hashes;
}

/** The examples, under all the teacher's labels and in its order. */
function examplesTask(task: Task, { labels }: Lessons): Task {
  const places = task.labels.map((label) => labels.indexOf(label));
  const targets = task.train.targets.map((own) => own.map((label) => places[label]));
  return { ...task, labels, train: { ...task.train, targets, soft: undefined }, valid: NO_ROWS };
}

/** The unlabelled texts, with the teacher's answers as their labels. */
function corpusTask(task: Task, { texts: all, labelled, wholes, multiLabel, probabilities }: Lessons): Task {
  const classes = task.labels.length;
  const texts = all.slice(labelled, wholes);
  const soft = texts.map((_, row) => [
    ...probabilities.subarray((labelled + row) * classes, (labelled + row + 1) * classes),
  ]);
  const targets = answersBy({ probabilities: soft, multiLabel });
  return { ...task, train: { texts, targets, weights: texts.map(() => 1), soft } };
}

/** Fits the student, and calibrates it on texts that it did not learn from. */
export async function distil(given: Task, settings: Settings, context: FitContext): Promise<Fitted> {
  const { lessons } = settings;
  const { labels, texts, labelled, wholes, multiLabel } = lessons;
  const fitWithout = await prepareStudent(lessons, settings, reservedBytes(given, labels), context);
  const examples = examplesTask(given, lessons);
  const isByCorpus = wholes - labelled >= ENOUGH_UNLABELLED;
  const judged = isByCorpus ? corpusTask(examples, lessons) : examples;

  const placeOf = new Map(texts.slice(0, wholes).map((text, place) => [text, place]));
  const placesIn = ({ train }: Task): Set<number> => new Set(train.texts.map((text) => placeOf.get(text)!));
  const kind = {
    ...context.engine.kindOf('logistic'),
    fit: async (part: Task) => fitWithout(placesIn(judged).difference(placesIn(part))),
  };
  const trial = await tryKind(kind, judged, settings, context);
  Object.assign(trial.model.manifest, { prior: priorOf(examples), multiLabel });
  const { manifest, parts } = settle(trial, kind, settings);

  const training: Record<string, unknown> = { ...manifest.training, trainedOn: wholes };
  if (isByCorpus && trial.heldOut) {
    const { probabilities } = answersOf(trial.heldOut.scored, manifest);
    training.estimate = estimateOf(
      { probabilities: trial.heldOut.rows.soft!, multiLabel },
      { probabilities, multiLabel: manifest.multiLabel },
    );
    // It would be a score against the teacher's answers, and be taken for one against true labels.
    delete training.heldOut;
  }
  return { manifest: { ...manifest, training }, parts };
}
