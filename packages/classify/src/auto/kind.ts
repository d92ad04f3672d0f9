import { CLASSIC_KINDS } from '@covtinet/classifiers-classic/kinds';
import { defineKind, sharedOptions, timeBudgetOption, type AnyKind } from '@covtinet/classifiers-core';
import { NETWORK_KINDS } from '@covtinet/classifiers-dl/kinds';
import { InputError } from '@covtinet/core';
import { z } from 'zod';

const [svm, logistic, naiveBayes] = CLASSIC_KINDS;
const [covtinet] = NETWORK_KINDS;

/** What `auto` chooses among. */
export const CANDIDATES = { svm, logistic, 'naive-bayes': naiveBayes, covtinet };

/** A kind's own options with no defaults, so that giving one can be told from leaving it out. */
function ownOptions<Shape extends z.ZodRawShape>({
  shape,
}: z.ZodObject<Shape>): {
  [Key in Exclude<keyof Shape, keyof typeof sharedOptions.shape>]: z.ZodOptional<Shape[Key]>;
} {
  const own = Object.entries(shape).filter(([key]) => !(key in sharedOptions.shape));
  const optional = (option: z.ZodType): z.ZodType =>
    (option instanceof z.ZodDefault ? (option.unwrap() as z.ZodType) : option)
      .optional()
      .meta({ ...option.meta(), usual: undefined });
  return Object.fromEntries(own.map(([key, option]) => [key, optional(option as z.ZodType)])) as ReturnType<
    typeof ownOptions<Shape>
  >;
}

export const autoKind = defineKind({
  name: 'auto',
  about: 'the best that the data allows of an encoder, linear models, CovTiNet and their blends',
  options: {
    ...ownOptions(naiveBayes.options),
    ...ownOptions(svm.options),
    ...ownOptions(covtinet.options),
    timeBudget: timeBudgetOption,
  },
  composite: true,
  softLabels: true,
  usesBackend: true,
  resumable: true,
  fingerprint: ({ vectors = [], corpus = [], ...rest }, control) =>
    (covtinet as AnyKind).fingerprint!({ ...rest, ...{ vectors, corpus } }, control),
  fit: async (task, settings, context) =>
    (await import('./search.js')).search(CANDIDATES, task, settings, context),
  open() {
    throw new InputError(
      'bad-model',
      'A saved model has the kind that auto chose, and is never "auto" itself.',
    );
  },
});
