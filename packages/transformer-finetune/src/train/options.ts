import { parseOptions, withoutUndefined, type AnyExample } from '@covtinet/core';
import { corpusOption, taskOptions } from '@covtinet/datasets';
import { backendOptions } from '@covtinet/tensor';
import { classifierFitOptions, fitOptions, type Resumable } from '@covtinet/training';
import { z } from 'zod';
import { recurrentSchema, type RecurrentStage } from '../encoder/recurrent-stage.js';
import { readingSchema } from '../read-tokens.js';

const pretrained = {
  /** `hf:` and a hub id or a folder. */
  model: z.string().regex(/^hf:./, 'expected hf:<hub id or folder>'),
  /** By default `none`, and `tweet` for BERTweet. */
  normalize: readingSchema.shape.normalize.optional(),
  /** By default the model's own limit, up to 512 tokens. */
  maxLength: readingSchema.shape.maxLength.optional(),
  /** Gigabytes that training may take. By default, all that the machine or its container has. */
  memory: z.number().positive().optional(),
  ...backendOptions.shape,
};

export const trainSchema = z.strictObject({
  ...pretrained,
  ...taskOptions.shape,
  ...classifierFitOptions.shape,
  /** The embeddings and this many of the lower layers do not learn. */
  freeze: z.int().min(0).default(0),
  /** Learn low-rank updates of this rank, and leave the encoder's own weights as they are. */
  lora: z.int().min(1).max(256).optional(),
  /** Unlabelled text, on which the encoder first trains as a masked language model. */
  corpus: corpusOption.default([]),
  corpusEpochs: z.int().min(1).default(1),
});

export const twoStageSchema = trainSchema.extend({
  ...recurrentSchema.shape,
  model: z.literal('bert-bilstm'),
  encoder: pretrained.model.default('hf:google-bert/bert-base-uncased'),
  normalize: readingSchema.shape.normalize.default('tweet-strict'),
  /** The most epochs of the second stage. `epochs` is for the first. */
  recurrentEpochs: z.int().min(1).optional(),
});

const adaptSchema = z.strictObject({ ...pretrained, ...fitOptions.shape });

export type PretrainedSettings = z.output<z.ZodObject<typeof pretrained>>;
type GivenOptions = z.input<typeof trainSchema> | z.input<typeof twoStageSchema>;
export type TrainSettings = z.output<typeof trainSchema> & {
  stage?: RecurrentStage;
  recurrentEpochs?: number;
};
export type AdaptSettings = z.output<typeof adaptSchema>;
export type Corpus = z.input<typeof corpusOption>;
export type AdaptOptions = z.input<typeof adaptSchema> & Omit<Resumable, 'checkpoint'>;
export type TrainTransformerOptions = GivenOptions & Resumable & { valid?: readonly AnyExample[] };

/** The middle of the ranges that BERT's and LoRA's authors advise. The word table learns at the same rate. */
function usualFit({
  learningRate,
  lora,
}: {
  learningRate?: number;
  lora?: number;
}): z.input<typeof fitOptions> {
  const rate = learningRate ?? (lora ? 5e-4 : 3e-5);
  return { batchSize: 16, warmup: 0.1, learningRate: rate, rowLearningRate: rate };
}

export function trainSettings(options: GivenOptions): TrainSettings {
  const given = {
    ...usualFit(options),
    classWeights: 'none',
    labelSmoothing: 0,
    ...withoutUndefined(options),
  };
  if (options.model !== 'bert-bilstm') return parseOptions(trainSchema, given);
  const settings = parseOptions(twoStageSchema, given);
  return { ...settings, model: settings.encoder, stage: recurrentSchema.parse(settings) };
}

export function adaptSettings(options: z.input<typeof adaptSchema>): AdaptSettings {
  return parseOptions(adaptSchema, { ...usualFit(options), epochs: 1, ...withoutUndefined(options) });
}
