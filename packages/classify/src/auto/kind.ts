import { CLASSIC_KINDS } from '@covtinet/classifiers-classic/kinds';
import { defineKind, sharedOptions, timeBudgetOption, type AnyKind } from '@covtinet/classifiers-core';
import { NETWORK_KINDS } from '@covtinet/classifiers-dl/kinds';
import { encoderKind } from '@covtinet/classifiers-encoder/kind';
import { InputError } from '@covtinet/core';
import { z } from 'zod';

const [svm, logistic, naiveBayes] = CLASSIC_KINDS;
const [covtinet] = NETWORK_KINDS;

/** What `auto` chooses among. */
const CANDIDATES = { encoder: encoderKind, svm, logistic, 'naive-bayes': naiveBayes, covtinet };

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
    ...ownOptions(encoderKind.options),
    ...ownOptions(naiveBayes.options),
    ...ownOptions(svm.options),
    ...ownOptions(covtinet.options),
    encoder: z
      .string()
      .regex(
        /^(hf:.|transformers\.js:.|none$)/,
        'expected hf:<hub id or folder>, transformers.js:<hub id> or none',
      )
      .optional()
      .meta({ description: 'the pretrained encoder: hf:ID, transformers.js:ID, or for auto none' }),
    validFraction: sharedOptions.shape.validFraction
      .unwrap()
      .optional()
      .meta({ ...sharedOptions.shape.validFraction.meta(), usual: 'none, as it scores out of fold' }),
    timeBudget: timeBudgetOption,
  },
  composite: true,
  softLabels: true,
  usesBackend: true,
  resumable: true,
  async fingerprint({ vectors = [], corpus = [], encoder, ...rest }, control) {
    const named = { ...rest, vectors, corpus, encoder: encoder === 'none' ? undefined : encoder };
    const own = await Promise.all(
      [covtinet, encoderKind].map((kind: AnyKind) => kind.fingerprint!(named, control)),
    );
    return Object.assign({}, ...own);
  },
  fit: async (task, settings, context) =>
    (await import('./search.js')).search(CANDIDATES, task, settings, context),
  open() {
    throw new InputError(
      'bad-model',
      'A saved model has the kind that auto chose, and is never "auto" itself.',
    );
  },
});
