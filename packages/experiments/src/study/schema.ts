import { METRICS } from '@covtinet/classifiers-core';
import { seedOption } from '@covtinet/core';
import { readOptions } from '@covtinet/datasets';
import { EMBEDDING_METHODS } from '@covtinet/embeddings/methods';
import { FUSIONS } from '@covtinet/embeddings-core';
import { PRESETS } from '@covtinet/task';
import { RULES } from '@covtinet/ensemble-voting';
import { opinionOptions } from '@covtinet/opinion-analysis';
import { z } from 'zod';

/** One value, or a list of them. */
const some = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.union([z.array(item).min(1), item.transform((one) => [one])]) as z.ZodType<z.output<Item>[]>;

/** An object whose refusal of an unknown key carries the keys that it knows. */
const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? Object.keys(shape).join(' ') : undefined),
  });

const name = z.string().min(1).max(200);
const files = some(z.string().min(1)).describe(
  'Files or globs, from --data-dir or else from this file’s folder.',
);
const column = z.union([z.string(), z.int().min(1)]);
const columns = {
  textColumn: some(column).optional(),
  labelColumn: some(column).optional(),
  sheet: column.optional(),
  split: readOptions.shape.split.describe('The part to read of a file or folder that holds several.'),
  encoding: readOptions.shape.encoding.describe('Of files that are not UTF-8. By default it is guessed.'),
};
const count = z.int().min(1);
const grid = z
  .record(z.string(), z.array(z.unknown()).min(1))
  .default({})
  .describe('Option → values. Every combination is tried.');

const range = section({
  min: z.number(),
  max: z.number(),
  log: z.boolean().default(false).describe('Draw the logarithm evenly, as suits a rate or a cost.'),
})
  .refine(({ min, max }) => min < max, { path: ['min'], error: 'min must be less than max' })
  .refine(({ min, log }) => !log || min > 0, { path: ['min'], error: 'with log, min must be above 0' });
export type Range = z.output<typeof range>;

const search = z
  .object({ budget: count.describe('How many combinations to try.'), seed: seedOption })
  .catchall(z.union([z.array(z.unknown()).min(1), range]))
  .optional()
  .describe('Option → values, or a range. Combinations are drawn at random.');

const data = section({
  train: files,
  valid: files.optional(),
  test: files.optional(),
  ...columns,
  multiLabel: z.boolean().default(false),
  relabel: z
    .record(z.string(), z.union([z.string(), z.number().transform(String), z.null()]))
    .default({})
    .describe('Label → its new name, or null to drop its texts.'),
  validFraction: z.number().gt(0).lt(1).default(0.15).describe('Split off where there is no valid file.'),
  testFraction: z
    .number()
    .gt(0)
    .lt(1)
    .default(0.2)
    .describe('Split off where there is no test file and no folds.'),
  folds: z.int().min(2).max(100).optional(),
  limit: section({ train: count, valid: count, test: count })
    .partial()
    .default({})
    .describe('The most texts of each part.'),
  seed: seedOption.describe('Decides the splits.'),
}).refine(({ test, folds }) => !(test && folds), { path: ['folds'], error: 'give test or folds, not both' });

export const DATA_KEYS = data.shape;

const embeddings = section({
  corpus: files.optional().describe('Unlabelled text. By default, the training texts.'),
  models: z.array(z.looseObject({ method: some(z.enum(EMBEDDING_METHODS)), grid, search })).min(1),
  select: section({
    pairs: files.optional(),
    analogies: files.optional(),
    fusions: z.array(z.enum(FUSIONS)).default([]),
    keepFused: count.default(3),
  })
    .refine(({ pairs, analogies }) => pairs || analogies, 'give pairs or analogies')
    .optional(),
});

export const classifier = z.looseObject({
  name: name.optional(),
  model: some(z.string()),
  vectors: some(z.string()).optional().describe('best, best-fused, or the methods and files to fuse.'),
  corpus: files.optional(),
  table: name.optional().describe('The ablation table that these models share.'),
  grid,
  search,
});

export const studySchema = section({
  name,
  about: z.string().default(''),
  data,
  normalize: z.enum(PRESETS).optional().describe('For every model that does not name its own.'),
  seeds: z.array(seedOption.unwrap()).min(1).max(100).default([1]),
  metric: z
    .enum(METRICS)
    .default('macroF1')
    .describe(
      'Chooses the winner on validation data, is what intervals and tests are of, and is the metric of each model that names none.',
    ),
  embeddings: embeddings.optional(),
  classifiers: z.array(classifier).min(1),
  ensembles: z
    .array(section({ name, members: z.array(name).min(2), rule: some(z.enum(RULES)).default(['majority']) }))
    .default([]),
  explain: z
    .int()
    .min(0)
    .default(3)
    .describe('How many of the best models show the words that drove their errors.'),
  predictions: z
    .enum(['winner', 'all', 'none'])
    .default('winner')
    .describe('Whose test or out-of-fold predictions go into held-out.csv.'),
  opinion: section({
    data: files,
    role: z
      .enum(['sentiment', 'filter'])
      .default('sentiment')
      .describe('What the winner does with the texts.'),
    ...columns,
    ...opinionOptions.shape,
  }).optional(),
});

export type Study = z.output<typeof studySchema>;
