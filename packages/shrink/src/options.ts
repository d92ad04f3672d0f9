import { corpusOption, sharedOptions } from '@covtinet/classifiers-core';
import { wordOptions } from '@covtinet/task';
import { z } from 'zod';

/** What decides the student, beside what it is taught. */
export const studentOptions = z.object({
  size: z.number().positive().max(1000).default(1).describe('the most megabytes that it may take'),
  normalize: wordOptions.shape.normalize,
  metric: sharedOptions.shape.metric,
  seed: sharedOptions.shape.seed,
});

export const shrinkOptions = z.strictObject({
  ...studentOptions.shape,
  corpus: corpusOption,
  threads: sharedOptions.shape.threads,
});
