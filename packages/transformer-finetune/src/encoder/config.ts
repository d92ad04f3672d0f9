import { describeIssues, InputError } from '@covtinet/core';
import { gelu, geluTanh, relu, type Tensor } from '@covtinet/tensor/graph';
import { z } from 'zod';
import { FAMILIES, type Family } from './families.js';

const ACTIVATIONS = { gelu, relu, gelu_new: geluTanh, gelu_fast: geluTanh, gelu_pytorch_tanh: geluTanh };

/** DistilBERT's, ALBERT's and ModernBERT's names for BERT's settings. */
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
  hidden_activation: 'hidden_act',
  norm_eps: 'layer_norm_eps',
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

const rotation = z.object({
  rope_type: z.literal('default').optional(),
  rope_theta: z.number().positive().optional(),
});

/** Transformers 5 writes `layer_types` and `rope_parameters`, where 4 wrote a period and two bases. */
const modernSchema = z.object({
  norm_eps: z.number().positive().default(1e-5),
  local_attention: size(2 ** 16).default(128),
  layer_types: z.array(z.enum(['full_attention', 'sliding_attention'])).nullish(),
  global_attn_every_n_layers: size(256).default(3),
  rope_parameters: z
    .object({ full_attention: rotation.nullish(), sliding_attention: rotation.nullish() })
    .nullish(),
  global_rope_theta: z.number().positive().default(160_000),
  local_rope_theta: z.number().positive().nullable().default(10_000),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  norm_bias: z.boolean().default(false),
  classifier_bias: z.boolean().default(false),
  classifier_pooling: z.enum(['cls', 'mean']).default('cls'),
  embedding_dropout: rate.default(0),
  attention_dropout: rate.default(0),
  mlp_dropout: rate.default(0),
  classifier_dropout: rate.default(0),
  // Variants that would load without complaint, and compute something else.
  classifier_activation: z.literal('gelu').optional(),
  decoder_bias: z.literal(true).optional(),
  rope_scaling: z.null().optional(),
});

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
  /** For each layer that has a window, how far a token sees to either side. */
  reaches?: (number | undefined)[];
  /** ModernBERT: for each layer, the base of its rotary positions. */
  rotaryBases?: number[];
  /** Which layers have a bias. */
  biases: Record<'attention' | 'inner' | 'norm' | 'head', boolean>;
  /** What a classifier reads: the first token's state, or the mean of all. */
  pooling: 'cls' | 'mean';
  activation: (x: Tensor) => Tensor;
  epsilon: number;
  dropout: Record<'embeddings' | 'hidden' | 'attention' | 'classifier', number>;
  /** The standard deviation of new weights. */
  deviation: number;
}

/** Checkpoints from before 2020, such as BioBERT, name no type. Their class or their settings show it. */
function impliedType({
  architectures,
  type_vocab_size,
  embedding_size,
  num_hidden_groups,
}: Record<string, unknown>): string | undefined {
  if (Array.isArray(architectures) && architectures.length > 0)
    return Object.keys(FAMILIES).find((type) =>
      new RegExp(`^${FAMILIES[type].className}(For|Model)`).test(architectures[0]),
    );
  if (num_hidden_groups) return 'albert';
  // RoBERTa has one token type, and ELECTRA an embedding size.
  return type_vocab_size === 2 && !embedding_size ? 'bert' : undefined;
}

function parse<Schema extends z.ZodType>(schema: Schema, json: object, file?: string): z.output<Schema> {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw new InputError('bad-model', `These settings are not supported: ${describeIssues(error)}.`, { file });
}

function modernSettings(json: object, layers: number, file?: string): Partial<EncoderConfig> {
  const data = parse(modernSchema, json, file);
  const isLocal = Array.from({ length: layers }, (_, index) =>
    data.layer_types
      ? data.layer_types[index] === 'sliding_attention'
      : index % data.global_attn_every_n_layers > 0,
  );
  const globalBase = data.rope_parameters?.full_attention?.rope_theta ?? data.global_rope_theta;
  const localBase =
    data.rope_parameters?.sliding_attention?.rope_theta ?? data.local_rope_theta ?? globalBase;
  return {
    reaches: isLocal.map((local) => (local ? Math.floor(data.local_attention / 2) : undefined)),
    rotaryBases: isLocal.map((local) => (local ? localBase : globalBase)),
    biases: {
      attention: data.attention_bias,
      inner: data.mlp_bias,
      norm: data.norm_bias,
      head: data.classifier_bias,
    },
    pooling: data.classifier_pooling,
    epsilon: data.norm_eps,
    dropout: {
      embeddings: data.embedding_dropout,
      hidden: data.mlp_dropout,
      attention: data.attention_dropout,
      classifier: data.classifier_dropout,
    },
  };
}

export function encoderConfig(given: Record<string, unknown>, file?: string): EncoderConfig {
  const json: Record<string, unknown> = { ...given, model_type: given.model_type ?? impliedType(given) };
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
  // ModernBERT reads no position_embedding_type, whatever its config says.
  const ignored = type === 'modernbert' && { position_embedding_type: undefined };
  const data = parse(schema, { ...Object.fromEntries(renamed), ...json, ...ignored }, file);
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
    biases: { attention: true, inner: true, norm: true, head: true },
    pooling: 'cls',
    activation: ACTIVATIONS[data.hidden_act],
    epsilon: data.layer_norm_eps,
    dropout: {
      embeddings: data.hidden_dropout_prob,
      hidden: data.hidden_dropout_prob,
      attention: data.attention_probs_dropout_prob,
      classifier: data.classifier_dropout ?? data.hidden_dropout_prob,
    },
    deviation: data.initializer_range,
    ...(type === 'modernbert' && modernSettings(json, layers, file)),
  };
}
