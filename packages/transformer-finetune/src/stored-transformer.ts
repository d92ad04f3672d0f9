import { InputError, parseStored, type Classifier, type NamedArrays } from '@covtinet/core';
import { proven, readModel, storedClassifier, type StoredModel } from '@covtinet/core/node';
import { chooseEngine, type PredictionOptions, type Weights } from '@covtinet/tensor';
import { z } from 'zod';
import { encoderConfig, type EncoderConfig } from './encoder/config.js';
import { recurrentSchema, type RecurrentStage } from './encoder/recurrent-stage.js';
import { readingSchema, type Reading } from './read-tokens.js';
import type { TokenizerFiles } from './tokenizer/spec.js';

/** One copy of the weights, whose products use every thread, and chunks of some 2,000 tokens. */
const POOL_PLAN = {
  script: new URL('../dist/predict.worker.js', import.meta.url),
  maxWorkers: 1,
  chunkCharacters: 10_000,
};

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
}: Transformer): Pick<StoredModel['manifest'], 'preprocessing' | 'settings'> & Pick<StoredModel, 'parts'> {
  const data = new TextEncoder().encode(JSON.stringify(tokenizer));
  const json: NamedArrays = { json: { data, shape: [data.length] } };
  return {
    preprocessing: reading,
    settings: { config: config.json, stage },
    parts: { network: weights, tokenizer: json },
  };
}

export function fromStored({ manifest, parts }: StoredModel): Transformer {
  const data = parseStored(manifestSchema, manifest);
  let tokenizer: TokenizerFiles;
  try {
    tokenizer = JSON.parse(Buffer.from(parts.tokenizer.json.data as Uint8Array).toString());
  } catch {
    throw new InputError('bad-model', "The model's tokenizer is missing or damaged.");
  }
  return {
    config: encoderConfig(data.settings.config),
    reading: data.preprocessing,
    stage: data.settings.stage,
    tokenizer,
    weights: (parts.network ?? {}) as Weights,
  };
}

export async function transformerClassifier(
  model: StoredModel,
  options?: PredictionOptions,
): Promise<Classifier> {
  return storedClassifier(model, await chooseEngine(options), POOL_PLAN);
}

export async function loadTransformer(folder: string, options?: PredictionOptions): Promise<Classifier> {
  return proven(await transformerClassifier(await readModel(folder), options), folder);
}
