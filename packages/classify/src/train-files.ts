import { checkTrainOptions, trainModel } from '@covtinet/classifiers-core/node';
import { prestartModelThread } from '@covtinet/classifiers-core/prestart';
import { InputError, note, parseOptions, type AnyExample, type Classifier } from '@covtinet/core';
import { checkModelOutput, lockPath, removeCheckpoint } from '@covtinet/core/node';
import type { ReadOptions } from '@covtinet/datasets';
import {
  countLeaks,
  foldExamples,
  matchLabels,
  noteUntested,
  splitExamples,
  unifyLabels,
  type Split,
} from '@covtinet/task';
import { resolve } from 'node:path';
import { z } from 'zod';
import { catalog } from './catalog.js';
import { examine, type Answered, type Evaluation } from './evaluate.js';
import { checkHeldOutFile, writeHeldOut, type HeldOutRow } from './held-out-file.js';
import type { TrainOptions } from './train.js';

const testingSchema = z
  .object({
    /** A labelled file to score the model on. */
    test: z.string().optional(),
    /** The share of the data to set aside and score on. */
    testFraction: z.number().gt(0).lt(1).optional(),
    /** Cross-validate with this many folds, then train on all the data. */
    folds: z.int().min(2).optional(),
    /** A table to write the held-out predictions to: with `folds`, each text's out-of-fold one. */
    predictions: z.string().optional(),
    /** Also give `testing`. With none of the ways to test, a first model is trained to be tested. */
    keepAnswers: z.boolean().optional(),
  })
  .refine(
    ({ test, testFraction, folds }) => [test, testFraction, folds].filter(Boolean).length <= 1,
    'give only one of `test`, `testFraction` and `folds`',
  )
  .refine(
    ({ test, testFraction, folds, predictions }) =>
      predictions === undefined || test || testFraction || folds,
    '`predictions` needs held-out texts: give `folds`, `test` or `testFraction`',
  );

/** The share of the data that a first model is tested on. */
const TRIAL_FRACTION = 0.2;

/** How a model was tested. */
export interface Testing {
  /** Who answered: the saved model, a model for each fold, or a first model that was trained alike on the other texts. */
  by: 'itself' | 'folds' | 'trial';
  parts: Answered[];
}

type WithoutFiles<Options> = Options extends unknown ? Omit<Options, 'valid' | 'checkpoint'> : never;

export type TrainFilesOptions = WithoutFiles<TrainOptions> &
  ReadOptions &
  z.input<typeof testingSchema> & { valid?: string };

export interface TrainingSummary extends Pick<
  Classifier,
  'kind' | 'labels' | 'backend' | 'device' | 'training'
> {
  /** Rows read from the data, of which `skipped` had no text or no label. */
  examples: number;
  skipped: number;
  /** Those that the saved model was given: all but the skipped ones and a `testFraction`. */
  kept: number;
  /** `leaks` counts the test texts that are training texts too. */
  test?: Evaluation & { leaks: number };
  crossValidation?: { accuracy: number; macroF1: number; folds: Evaluation[] };
  testing?: Testing;
}

/**
 * The whole job: reads labelled files, trains, saves the model at `out` and scores it. Until the model is saved,
 * the run's state is kept beside it, in `<out>.checkpoint`.
 */
export async function trainFiles(
  data: string | readonly string[],
  out: string,
  options: TrainFilesOptions = {},
): Promise<TrainingSummary> {
  const {
    textColumn,
    labelColumn,
    sheet,
    split,
    encoding,
    valid: validFile,
    test: testFile,
    testFraction,
    folds,
    predictions,
    keepAnswers,
    ...settings
  } = options;
  parseOptions(testingSchema, { test: testFile, testFraction, folds, predictions, keepAnswers });
  if ('checkpoint' in settings)
    throw new InputError(
      'bad-option',
      'There is no option `checkpoint`: the state is kept beside the output.',
    );
  const { signal, onProgress, force, seed, multiLabel } = settings;
  const control = { signal, onProgress };
  const reading = { textColumn, labelColumn, sheet, encoding, multiLabel, ...control };
  const {
    kind: { resumable },
  } = checkTrainOptions(catalog, { ...settings, valid: validFile === undefined ? undefined : [] });
  using _lock = await lockPath(out, 'training');
  await checkModelOutput(out, { force });
  prestartModelThread(catalog.url.href);
  const { readExamples, readLabelled } = await import('@covtinet/datasets');

  // Everything is read and checked before the first long step.
  const { rows, skipped, ...read } = await readLabelled(data, { ...reading, split });
  const { examples, labels } = inFile(read.files.join(', '), () => unifyLabels(read.examples));
  const readMatching = async (file: string, part: string): Promise<AnyExample[]> => {
    const found = await readExamples(file, { ...reading, split: split && part });
    return inFile(file, () => matchLabels(found, labels));
  };
  const valid = validFile === undefined ? undefined : await readMatching(validFile, 'valid');
  const { kept, heldOut } = testFraction
    ? splitExamples(examples, { fraction: testFraction, seed })
    : { kept: examples, heldOut: testFile === undefined ? [] : await readMatching(testFile, 'test') };
  const inputs = [...read.files, validFile ?? [], testFile ?? []].flat();
  if (predictions !== undefined) await checkHeldOutFile(predictions, { force, inputs });
  const leaks = countLeaks(kept, heldOut);
  if (leaks > 0)
    note(
      control,
      `${leaks} of ${heldOut.length} test texts are also training texts, which flatters the score.`,
    );

  const checkpoints: string[] = [];
  const trainOn = (part: AnyExample[], suffix: string): Promise<Classifier> => {
    if (resumable) checkpoints.push(`${resolve(out)}.checkpoint${suffix}`);
    const job = { ...settings, valid, checkpoint: checkpoints.at(-1) };
    return trainModel(catalog, part, job);
  };

  const parts: Answered[] = [];
  const score = async (model: Classifier, texts: AnyExample[]): Promise<Evaluation> => {
    const { scores, answered } = await examine(model, texts, control);
    if (keepAnswers || predictions !== undefined) parts.push({ ...answered, examples: texts });
    return scores;
  };

  const foldScores: Evaluation[] = [];
  const by = folds ? 'folds' : heldOut.length > 0 ? 'itself' : 'trial';
  const splits: Split<AnyExample>[] = folds ? foldExamples(examples, { folds, seed }) : [];
  if (folds) noteUntested(splits, control);
  if (keepAnswers && by === 'trial') splits.push(splitExamples(examples, { fraction: TRIAL_FRACTION, seed }));
  for (const [index, fold] of splits.entries()) {
    note(
      control,
      folds
        ? `Fold ${index + 1} of ${folds}`
        : 'With no test texts, a first model is tested on a fifth of the data. The saved one learns from all of it.',
    );
    await using model = await trainOn(fold.kept, `-${index + 1}`);
    foldScores.push(await score(model, fold.heldOut));
  }

  await using model = await trainOn(kept, '');
  await model.save(out, { force });
  for (const folder of checkpoints) await removeCheckpoint(folder);
  const { kind, backend, device, training } = model;
  const test = heldOut.length > 0 ? { ...(await score(model, heldOut)), leaks } : undefined;
  const crossValidation = folds ? summarize(foldScores) : undefined;
  if (predictions !== undefined)
    await writeHeldOut(predictions, [inOrderOf(testFile ? heldOut : examples, parts)], { force, inputs });
  const summary = {
    kind,
    examples: rows,
    skipped,
    kept: kept.length,
    labels,
    backend,
    device,
    training,
    test,
    crossValidation,
  };
  return keepAnswers ? { ...summary, testing: { by, parts } } : summary;
}

function inOrderOf(all: AnyExample[], parts: Answered[]): HeldOutRow[] {
  const rows = new Map<AnyExample, HeldOutRow>();
  parts.forEach(({ examples, predictions }, fold) =>
    examples.forEach((example, at) =>
      rows.set(example, { run: { fold: fold + 1 }, example, prediction: predictions[at] }),
    ),
  );
  return all.flatMap((example) => rows.get(example) ?? []);
}

function summarize(folds: Evaluation[]): TrainingSummary['crossValidation'] {
  const mean = (score: 'accuracy' | 'macroF1'): number =>
    folds.reduce((total, fold) => total + fold[score], 0) / folds.length;
  return { accuracy: mean('accuracy'), macroF1: mean('macroF1'), folds };
}

/** Names the file in a refusal that came from examples already in memory. */
function inFile<Result>(file: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.code, error.problem, { ...error, file }) : error;
  }
}
