import { corpusOption } from '@covtinet/classifiers-core';
import { backendOptions, sizeOption, withDefaults } from '@covtinet/core';
import { presetOption } from '@covtinet/task';
import { fitOptions, networkFitOptions } from '@covtinet/training/options';
import { z } from 'zod';

export const checkpointOption = z.string().regex(/^hf:./, 'expected hf:<hub id or folder>');

const rate = z.number().positive().optional();

/** The options of all training that starts from a checkpoint. The batch and warm-up are what BERT's authors advise. */
const pretrained = {
  normalize: presetOption.optional().meta({ ...presetOption.meta(), usual: 'none, or tweet for BERTweet' }),
  maxLength: z
    .int()
    .min(3)
    .optional()
    .meta({ description: 'tokens of a text that are read', usual: "the encoder's limit, up to 512" }),
  memory: sizeOption.optional().meta({
    description: 'what training may take, such as 4GB',
    usual: "all the machine's",
    placeholder: 'size',
  }),
  ...withDefaults(fitOptions.shape, { batchSize: 16, warmup: 0.1 }),
  learningRate: rate.meta({
    ...fitOptions.shape.learningRate.meta(),
    usual: '3e-5 at width 768, two thirds of it if multilingual, more if narrower; 5e-4 with lora',
  }),
  rowLearningRate: rate.meta({ ...fitOptions.shape.rowLearningRate.meta(), usual: 'the learning rate' }),
};

export const fineTuningOptions = {
  ...networkFitOptions,
  ...pretrained,
  recipe: z
    .enum(['full', 'fast'])
    .default('full')
    .describe('fast tunes only the upper layers, on half of the tokens'),
  freeze: z.int().min(0).optional().meta({
    description: 'keep the embeddings and this many lower layers as they are',
    usual: '0, or two thirds of them in the fast recipe',
  }),
  lora: z
    .int()
    .min(1)
    .max(256)
    .optional()
    .describe("learn updates of this rank in place of the encoder's weights"),
  corpus: corpusOption,
  corpusEpochs: z.int().min(1).default(1).describe('passes of masked-language training over the corpus'),
};

/** BERT-BiLSTM's second stage. A saved model keeps these. */
export const recurrentSchema = z.object({
  recurrent: z.enum(['bilstm', 'lstm']).default('bilstm').describe('the second stage'),
  units: z.int().min(1).max(2048).default(300).describe("size of an LSTM's state"),
  dropout: z.number().min(0).lt(1).default(0.2).describe('dropout before the output layer'),
  lexicon: z
    .boolean()
    .default(true)
    .describe('give the second stage counts of sentiment words, emoticons, slang and hashtags'),
  /** If so, the two stages' probabilities are averaged. */
  fineTune: z.boolean().default(true).describe('let the encoder learn from the labels'),
});

export const twoStageOptions = {
  ...fineTuningOptions,
  ...recurrentSchema.shape,
  encoder: checkpointOption
    .default('hf:google-bert/bert-base-uncased')
    .meta({ description: 'the pretrained encoder', placeholder: 'name' }),
  normalize: presetOption.default('tweet-strict'),
  recurrentEpochs: z.int().min(1).optional().describe('the most passes of the second stage'),
};

export const adaptOptions = z.strictObject({
  model: checkpointOption.meta({ description: 'hf:<hub id or folder>', placeholder: 'name' }),
  ...pretrained,
  epochs: z.int().min(1).default(1).describe('passes over the corpus'),
  ...backendOptions.shape,
  resume: z.boolean().optional().describe('continue an interrupted run'),
  force: z.boolean().optional().describe('replace an earlier output'),
});

export type RecurrentStage = z.output<typeof recurrentSchema>;
export type FineTuningSettings = z.output<z.ZodObject<typeof fineTuningOptions>>;
export type PretrainedSettings = z.output<z.ZodObject<typeof pretrained>>;
export type Corpus = z.input<typeof corpusOption>;
