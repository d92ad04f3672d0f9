import { timeBudgetOption } from '@covtinet/classifiers-core';
import { presetOption, wordOptions } from '@covtinet/task';
import { z } from 'zod';

export const encoderOptions = {
  encoder: z
    .string()
    .regex(/^(hf|transformers\.js):./, 'expected hf:<hub id or folder> or transformers.js:<hub id>')
    .optional()
    .meta({
      description: 'the pretrained encoder, as hf:ID or transformers.js:ID',
      usual: "chosen by the texts' language and number",
    }),
  normalize: presetOption
    .optional()
    .meta({ ...presetOption.meta(), usual: 'standard for the n-grams, and none for the encoder' }),
  stopWords: wordOptions.shape.stopWords,
  maxLength: z.int().min(3).default(128).describe('tokens of a text that the encoder reads'),
  tuningEpochs: z.int().min(0).max(100).optional().meta({
    description: 'passes in which the encoder itself learns from the labels',
    usual:
      '3 or 4 if that takes about a minute; from 2,500 texts, up to 3 of its upper layers, as time allows',
  }),
  timeBudget: timeBudgetOption,
};
