import { InputError, note, parseOptions, type AnyExample, type Classifier } from '@covtinet/core';
import { checkModelOutput } from '@covtinet/core/node';
import {
  countLeaks,
  foldExamples,
  matchLabels,
  readExamples,
  readLabelled,
  splitExamples,
  unifyLabels,
  type ReadOptions,
} from '@covtinet/datasets';
import type { ClassificationScores } from '@covtinet/metrics';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import { evaluate } from './evaluate.js';
import { train, type TrainOptions } from './families.js';

const testingSchema = z
  .object({
    /** A labelled file to score the model on. */
    test: z.string().optional(),
    /** The share of the data to set aside and score on. */
    testFraction: z.number().gt(0).lt(1).optional(),
    /** Cross-validate with this many folds, then train on all the data. */
    folds: z.int().min(2).optional(),
  })
  .refine(
    (ways) => Object.values(ways).filter(Boolean).length <= 1,
    'give only one of test, testFraction and folds',
  );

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
  /** `leaks` counts the test texts that are training texts too. */
  test?: ClassificationScores & { leaks: number };
  crossValidation?: { accuracy: number; macroF1: number; folds: ClassificationScores[] };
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
    ...settings
  } = options;
  parseOptions(testingSchema, { test: testFile, testFraction, folds });
  const { signal, onProgress, force, seed, multiLabel } = settings;
  const control = { signal, onProgress };
  const reading = { textColumn, labelColumn, sheet, encoding, multiLabel, ...control };
  await checkModelOutput(out, { force });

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
  const leaks = countLeaks(kept, heldOut);
  if (leaks > 0)
    note(
      control,
      `${leaks} of ${heldOut.length} test texts are also training texts, which flatters the score.`,
    );

  const checkpoints: string[] = [];
  async function withModel<Result>(
    part: AnyExample[],
    suffix: string,
    use: (model: Classifier) => Promise<Result>,
  ): Promise<Result> {
    checkpoints.push(`${resolve(out)}.checkpoint${suffix}`);
    const model = await train(part, { ...settings, valid, checkpoint: checkpoints.at(-1) });
    return use(model).finally(() => model.dispose());
  }

  const foldScores: ClassificationScores[] = [];
  for (const [index, fold] of (folds ? foldExamples(examples, { folds, seed }) : []).entries()) {
    note(control, `Fold ${index + 1} of ${folds}`);
    foldScores.push(
      await withModel(fold.kept, `-${index + 1}`, (model) => evaluate(model, fold.heldOut, control)),
    );
  }
  return withModel(kept, '', async (model) => {
    await model.save(out, { force });
    for (const folder of checkpoints) await rm(folder, { recursive: true, force: true });
    const { kind, backend, device, training } = model;
    const test = heldOut.length > 0 ? { ...(await evaluate(model, heldOut, control)), leaks } : undefined;
    const crossValidation = folds ? summarize(foldScores) : undefined;
    return { kind, examples: rows, skipped, labels, backend, device, training, test, crossValidation };
  });
}

function summarize(folds: ClassificationScores[]): TrainingSummary['crossValidation'] {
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
