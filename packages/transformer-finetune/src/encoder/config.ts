import { describeIssues, InputError } from '@covtinet/core';
import { gelu, geluTanh, relu, type Tensor } from '@covtinet/tensor';
import { z } from 'zod';
import { FAMILIES, type Family } from './families.js';

const ACTIVATIONS = { gelu, relu, gelu_new: geluTanh, gelu_fast: geluTanh, gelu_pytorch_tanh: geluTanh };

/** DistilBERT's and ALBERT's names for BERT's settings. */
const SYNONYMS = {
  dim: 'hidden_size',
  hidden_dim: 'intermediate_size',
  n_layers: 'num_hidden_layers',
  n_heads: 'num_attention_heads',
  activation: 'hidden_act',
  dropout: 'hidden_dropout_prob',
  attention_dropout: 'attention_probs_dropout_prob',
  seq_classif_dropout: 'classifier_dropout',
  classifier_dropout_prob: 'classifier_dropout',
};

const size = (limit: number): z.ZodInt => z.int().min(1).max(limit);
const rate = z.number().min(0).lt(1);

const schema = z
  .object({
    vocab_size: size(2 ** 22),
    hidden_size: size(2 ** 14),
    embedding_size: size(2 ** 14).optional(),
    intermediate_size: size(2 ** 16),
    num_hidden_layers: size(256),
    num_hidden_groups: size(256).optional(),
    num_attention_heads: size(256),
    max_position_embeddings: size(2 ** 16),
    type_vocab_size: z.int().min(0).max(1024).optional(),
    hidden_act: z.enum(Object.keys(ACTIVATIONS) as (keyof typeof ACTIVATIONS)[]).default('gelu'),
    layer_norm_eps: z.number().positive().default(1e-12),
    hidden_dropout_prob: rate.default(0.1),
    attention_probs_dropout_prob: rate.default(0.1),
    classifier_dropout: rate.nullish(),
    initializer_range: z.number().positive().default(0.02),
    pad_token_id: z.int().min(0).nullish(),
    attention_window: z.union([size(2 ** 16), z.array(size(2 ** 16)).min(1)]).default(512),
    // Variants that would load without complaint, and compute something else.
    position_embedding_type: z.literal('absolute').optional(),
    inner_group_num: z.literal(1).optional(),
    is_decoder: z.literal(false).optional(),
  })
  .refine(
    (config) => config.hidden_size % config.num_attention_heads === 0,
    'the heads must divide the width',
  );

export interface EncoderConfig {
  /** config.json as it was given. */
  json: Record<string, unknown>;
  family: Family;
  vocabulary: number;
  width: number;
  embeddingWidth: number;
  innerWidth: number;
  layers: number;
  /** Sets of layer weights: fewer than the layers in ALBERT. */
  layerGroups: number;
  heads: number;
  positions: number;
  firstPosition: number;
  tokenTypes: number;
  /** Longformer: for each layer, how far a token sees to either side. */
  reaches?: number[];
  activation: (x: Tensor) => Tensor;
  epsilon: number;
  dropout: Record<'hidden' | 'attention' | 'classifier', number>;
  /** The standard deviation of new weights. */
  deviation: number;
}

export function encoderConfig(json: Record<string, unknown>, file?: string): EncoderConfig {
  const type = String(json.model_type);
  if (!Object.hasOwn(FAMILIES, type)) {
    const problem = json.model_type
      ? `The model type "${type}" is not supported.`
      : 'It names no model_type.';
    throw new InputError('bad-model', problem, {
      file,
      remedy: `The types are: ${Object.keys(FAMILIES).join(', ')}.`,
    });
  }
  const renamed = Object.entries(SYNONYMS).flatMap(([other, name]) =>
    other in json ? [[name, json[other]]] : [],
  );
  const { data, error } = schema.safeParse({ ...Object.fromEntries(renamed), ...json });
  if (error)
    throw new InputError('bad-model', `These settings are not supported: ${describeIssues(error)}.`, {
      file,
    });
  const family = FAMILIES[type];
  const layers = data.num_hidden_layers;
  const windows = [data.attention_window].flat();
  return {
    json,
    family,
    vocabulary: data.vocab_size,
    width: data.hidden_size,
    embeddingWidth: family.widen ? (data.embedding_size ?? 128) : data.hidden_size,
    innerWidth: data.intermediate_size,
    layers,
    layerGroups: type === 'albert' ? (data.num_hidden_groups ?? 1) : layers,
    heads: data.num_attention_heads,
    positions: data.max_position_embeddings,
    firstPosition: family.positionsAfterPadding ? (data.pad_token_id ?? 1) + 1 : 0,
    tokenTypes: family.isUntyped ? 0 : (data.type_vocab_size ?? 2),
    reaches:
      type === 'longformer'
        ? Array.from({ length: layers }, (_, index) => (windows[index] ?? windows[0]) / 2)
        : undefined,
    activation: ACTIVATIONS[data.hidden_act],
    epsilon: data.layer_norm_eps,
    dropout: {
      hidden: data.hidden_dropout_prob,
      attention: data.attention_probs_dropout_prob,
      classifier: data.classifier_dropout ?? data.hidden_dropout_prob,
    },
    deviation: data.initializer_range,
  };
}
