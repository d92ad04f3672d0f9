import { defineKind, type SettingsOf } from '@covtinet/classifiers-core';
import type { Backend } from '@covtinet/tensor';
import { encoderOptions } from './options.js';

export type EncoderSettings = SettingsOf<typeof encoderOptions>;

export const encoderKind = defineKind<'encoder', typeof encoderOptions, Backend>({
  name: 'encoder',
  about: "a pretrained encoder's layers and n-grams under one head",
  options: encoderOptions,
  softLabels: true,
  usesBackend: true,
  resumable: true,
  // The head is a regression on targets of 0 and 1.
  usualScale: 5,
  // Copies of the 8-bit weights, each with its own threads, scale better than threads within one.
  serving: { maxWorkers: 4, chunkCharacters: 6000 },
  async fingerprint({ encoder }, control) {
    return {
      pretrained:
        encoder &&
        (await (await import('@covtinet/transformer-finetune')).checkpointVersion(encoder, control)),
    };
  },
  fit: async (task, settings, context) =>
    (await import('./fitting/fit-encoder.js')).fitEncoder(task, settings, context),
  open: async (model, engine) =>
    (await import('./scoring/open-encoder-model.js')).openEncoderModel(model, engine),
  export: async (model, request) => (await import('./export.js')).exportEncoderModel(model, request),
});
