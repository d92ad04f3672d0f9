import { parseStored, type Manifest, type StoredModel } from '@covtinet/core';
import type { Weights } from '@covtinet/tensor';
import { z } from 'zod';
import { encoderConfig, type EncoderConfig } from './encoder/config.js';
import { recurrentSchema, type RecurrentStage } from './options.js';
import { readingSchema, type Reading } from './read-tokens.js';
import { jsonPart, tokenizerIn } from './sentence/packed-encoder.js';
import type { TokenizerFiles } from './tokenizer/spec.js';

const manifestSchema = z.object({
  preprocessing: readingSchema,
  settings: z.object({ config: z.record(z.string(), z.unknown()), stage: recurrentSchema.optional() }),
});

export interface Transformer {
  config: EncoderConfig;
  reading: Reading;
  tokenizer: TokenizerFiles;
  weights: Weights;
  stage?: RecurrentStage;
}

/** What a model folder holds of a transformer. */
export function toStored({
  config,
  stage,
  reading,
  tokenizer,
  weights,
}: Transformer): Pick<Manifest, 'preprocessing' | 'settings'> & Pick<StoredModel, 'parts'> {
  return {
    preprocessing: reading,
    settings: { config: config.json, stage },
    parts: { network: weights, tokenizer: jsonPart(tokenizer) },
  };
}

export function fromStored({ manifest, parts }: StoredModel): Transformer {
  const data = parseStored(manifestSchema, manifest);
  return {
    config: encoderConfig(data.settings.config),
    reading: data.preprocessing,
    stage: data.settings.stage,
    tokenizer: tokenizerIn<TokenizerFiles>(parts),
    weights: (parts.network ?? {}) as Weights,
  };
}
