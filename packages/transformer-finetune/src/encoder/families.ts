import { gelu, relu, tanh, type Tensor } from '@covtinet/tensor/graph';
import { BERT_BLOCKS } from './bert.js';
import type { Blocks } from './encoder.js';
import { MODERN_BLOCKS } from './modern-bert.js';

/** How one type of encoder differs from the others. Weights have the names that Transformers gives them. */
export interface Family {
  /** The start of Transformers' class names. */
  className: string;
  /** The start of the encoder's weight names, which a checkpoint may leave out. */
  prefix: string;
  blocks: Blocks;
  wordTable: string;
  /** The name of a layer, or of a group of layers that share weights. */
  layer(index: number): string;
  /** For BERT's blocks. */
  parts?: Record<
    'query' | 'key' | 'value' | 'mix' | 'attentionNorm' | 'expand' | 'contract' | 'norm',
    string
  >;
  /** The projection from narrow embeddings to the layers' width. */
  widen?: { name: string; always: boolean };
  /** Whether positions count from the padding id plus one. */
  positionsAfterPadding?: boolean;
  /** Whether the embeddings have no table of token types. */
  isUntyped?: boolean;
  /** Whether attention scores get a learnt term for the tokens' distance. */
  hasDistanceBias?: boolean;
  /** Whether, in a layer with a window, the first token sees all and is seen by all. */
  hasGlobalToken?: boolean;
  /** Whether a few states are so large that rounding each token's to 8 bits would lose the rest. */
  hasOutliers?: boolean;
  /** The part whose output has no dropout. */
  undropped?: 'mix' | 'contract';
  classifier: {
    dense: string;
    activation: (x: Tensor) => Tensor;
    norm?: string;
    output: string;
    dropsInput: boolean;
  };
  /** The masked-language-model head. Its activation is the layers', unless it is named here. */
  filler: { dense: string; activation?: (x: Tensor) => Tensor; norm: string; bias: string };
}

const BERT = {
  className: 'Bert',
  prefix: 'bert',
  blocks: BERT_BLOCKS,
  wordTable: 'word_embeddings',
  layer: (index) => `encoder.layer.${index}`,
  parts: {
    query: 'attention.self.query',
    key: 'attention.self.key',
    value: 'attention.self.value',
    mix: 'attention.output.dense',
    attentionNorm: 'attention.output.LayerNorm',
    expand: 'intermediate.dense',
    contract: 'output.dense',
    norm: 'output.LayerNorm',
  },
  classifier: { dense: 'bert.pooler.dense', activation: tanh, output: 'classifier', dropsInput: false },
  filler: {
    dense: 'cls.predictions.transform.dense',
    norm: 'cls.predictions.transform.LayerNorm',
    bias: 'cls.predictions.bias',
  },
} satisfies Family;

const ROBERTA: Family = {
  ...BERT,
  className: 'Roberta',
  prefix: 'roberta',
  positionsAfterPadding: true,
  classifier: {
    dense: 'classifier.dense',
    activation: tanh,
    output: 'classifier.out_proj',
    dropsInput: true,
  },
  filler: { dense: 'lm_head.dense', activation: gelu, norm: 'lm_head.layer_norm', bias: 'lm_head.bias' },
};

/** By the `model_type` of config.json. */
export const FAMILIES: Record<string, Family> = {
  bert: BERT,
  roberta: ROBERTA,
  'xlm-roberta': { ...ROBERTA, className: 'XLMRoberta' },
  longformer: { ...ROBERTA, className: 'Longformer', prefix: 'longformer', hasGlobalToken: true },
  mpnet: {
    ...ROBERTA,
    className: 'MPNet',
    prefix: 'mpnet',
    parts: {
      ...BERT.parts,
      query: 'attention.attn.q',
      key: 'attention.attn.k',
      value: 'attention.attn.v',
      mix: 'attention.attn.o',
      attentionNorm: 'attention.LayerNorm',
    },
    isUntyped: true,
    hasDistanceBias: true,
  },
  electra: {
    ...BERT,
    className: 'Electra',
    prefix: 'electra',
    widen: { name: 'embeddings_project', always: false },
    classifier: { ...ROBERTA.classifier, activation: gelu },
    filler: {
      dense: 'generator_predictions.dense',
      activation: gelu,
      norm: 'generator_predictions.LayerNorm',
      bias: 'generator_lm_head.bias',
    },
  },
  distilbert: {
    ...BERT,
    className: 'DistilBert',
    prefix: 'distilbert',
    layer: (index) => `transformer.layer.${index}`,
    parts: {
      query: 'attention.q_lin',
      key: 'attention.k_lin',
      value: 'attention.v_lin',
      mix: 'attention.out_lin',
      attentionNorm: 'sa_layer_norm',
      expand: 'ffn.lin1',
      contract: 'ffn.lin2',
      norm: 'output_layer_norm',
    },
    isUntyped: true,
    undropped: 'mix',
    classifier: { dense: 'pre_classifier', activation: relu, output: 'classifier', dropsInput: false },
    filler: { dense: 'vocab_transform', norm: 'vocab_layer_norm', bias: 'vocab_projector.bias' },
  },
  modernbert: {
    className: 'ModernBert',
    prefix: 'model',
    blocks: MODERN_BLOCKS,
    wordTable: 'tok_embeddings',
    layer: (index) => `layers.${index}`,
    hasOutliers: true,
    isUntyped: true,
    classifier: {
      dense: 'head.dense',
      activation: gelu,
      norm: 'head.norm',
      output: 'classifier',
      dropsInput: false,
    },
    filler: { dense: 'head.dense', activation: gelu, norm: 'head.norm', bias: 'decoder.bias' },
  },
  albert: {
    ...BERT,
    className: 'Albert',
    prefix: 'albert',
    layer: (index) => `encoder.albert_layer_groups.${index}.albert_layers.0`,
    parts: {
      query: 'attention.query',
      key: 'attention.key',
      value: 'attention.value',
      mix: 'attention.dense',
      attentionNorm: 'attention.LayerNorm',
      expand: 'ffn',
      contract: 'ffn_output',
      norm: 'full_layer_layer_norm',
    },
    widen: { name: 'encoder.embedding_hidden_mapping_in', always: true },
    undropped: 'contract',
    classifier: { ...BERT.classifier, dense: 'albert.pooler' },
    filler: { dense: 'predictions.dense', norm: 'predictions.LayerNorm', bias: 'predictions.bias' },
  },
};
