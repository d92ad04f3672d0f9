import {
  note,
  parseOptions,
  withoutUndefined,
  type AnyExample,
  type Classifier,
  type RunControl,
} from '@covtinet/core';
import { asMultiLabel, splitExamples, taskOptions, unifyLabels } from '@covtinet/datasets';
import { PRESETS } from '@covtinet/task/presets';
import { ensemble } from '@covtinet/ensemble-voting';
import { z } from 'zod';
import { evaluate } from './evaluate.js';

export const autoOptions = z.strictObject({
  model: z.literal('auto'),
  /** Seconds, after which no further model is tried and one that is still training is dropped. */
  timeBudget: z.number().positive().max(2e6).default(600),
  ...taskOptions.shape,
  normalize: z.enum(PRESETS).optional(),
  seed: z.int().min(0).default(1),
  /** These go to the network. */
  vectors: z.unknown().optional(),
  corpus: z.unknown().optional(),
  threads: z.int().optional(),
  backend: z.string().optional(),
  device: z.string().optional(),
  /** The search is bounded, so nothing is kept to resume from. */
  checkpoint: z.string().optional(),
  resume: z.boolean().optional(),
  force: z.boolean().optional(),
});

export type AutoOptions = z.input<typeof autoOptions> & RunControl & { valid?: readonly AnyExample[] };
type Train = (examples: readonly AnyExample[], options: never) => Promise<Classifier>;

/** From the quickest. The first always runs, and keeps its place unless another scores higher. */
const CANDIDATES = ['svm', 'logistic', 'naive-bayes', 'covtinet'];
const NETWORK = 'covtinet';
/** With fewer validation examples, the choice would be by chance. */
const MIN_VALIDATION = 30;

/** Tries the quick models and their vote, and keeps the best on validation data. */
export async function trainAuto(
  train: Train,
  examples: readonly AnyExample[],
  options: AutoOptions,
): Promise<Classifier> {
  const { valid: given, signal, onProgress, ...rest } = withoutUndefined(options);
  const { timeBudget, validFraction, vectors, corpus, ...shared } = parseOptions(autoOptions, rest);
  const { multiLabel, seed } = shared;
  const control = { signal, onProgress };
  const fit = (model: string, data: readonly AnyExample[], more?: object): Promise<Classifier> => {
    const own = model === NETWORK && { vectors, corpus };
    return train(data, { ...shared, checkpoint: undefined, model, ...own, ...control, ...more } as never);
  };
  if ((given?.length ?? examples.length * validFraction) < MIN_VALIDATION) {
    note(control, `There are too few examples to compare models, so the ${CANDIDATES[0]} is used.`);
    return fit(CANDIDATES[0], examples);
  }
  const usable = examples.filter((example) => 'labels' in example || example.label?.trim());
  const { kept, heldOut: valid } = given
    ? { kept: examples, heldOut: given }
    : splitExamples(unifyLabels<AnyExample>(multiLabel ? asMultiLabel(usable) : usable).examples, {
        fraction: validFraction,
        seed,
      });

  const deadline = AbortSignal.timeout(Math.ceil(1000 * timeBudget));
  const tried: { names: string[]; model: Classifier; score: number }[] = [];
  const enter = async (names: string[], model: Classifier): Promise<void> => {
    const entry = { names, model, score: 0 };
    tried.push(entry);
    const scores = await evaluate(model, valid, { signal });
    entry.score = scores.multiLabel ? scores.microF1 : scores.macroF1;
    note(
      control,
      `${names.join(' + ')}: validation ${scores.multiLabel ? 'micro' : 'macro'}-F1 ${entry.score.toFixed(4)}`,
    );
  };
  const combine = (models: Classifier[]): Classifier =>
    models.length > 1 ? ensemble(models, { rule: 'average' }) : models[0];
  const chosen: Classifier[] = [];
  try {
    for (const name of CANDIDATES) {
      const limited = tried.length > 0 && {
        signal: AbortSignal.any([deadline, ...(signal ? [signal] : [])]),
      };
      try {
        if (limited) limited.signal.throwIfAborted();
        await enter([name], await fit(name, kept, { valid, ...limited }));
      } catch (error) {
        if (!limited || signal?.aborted || !deadline.aborted) throw error;
        note(control, `The time budget ran out before ${name} was trained.`);
        break;
      }
    }
    // The two linear models make the same mistakes, so only the better of them votes.
    const ranked = tried.toSorted((a, b) => b.score - a.score);
    const linear = ranked.filter(({ names: [name] }) => name === 'svm' || name === 'logistic');
    const voters = ranked.filter((entry) => entry !== linear[1]);
    for (let size = 2; size <= voters.length; size++)
      await enter(
        voters.slice(0, size).flatMap(({ names }) => names),
        combine(voters.slice(0, size).map(({ model }) => model)),
      );

    const { names } = tried.reduce((best, entry) => (entry.score > best.score ? entry : best));
    note(control, `Keeping ${names.join(' + ')}.`);
    // A model with no epoch to choose can learn from the examples that were set aside too.
    for (const name of names)
      chosen.push(
        given || name === NETWORK ? tried[CANDIDATES.indexOf(name)].model : await fit(name, examples),
      );
    return combine(chosen);
  } catch (error) {
    await Promise.all(chosen.splice(0).map((model) => model.dispose()));
    throw error;
  } finally {
    await Promise.all(
      tried
        .filter(({ names, model }) => names.length === 1 && !chosen.includes(model))
        .map(({ model }) => model.dispose()),
    );
  }
}
