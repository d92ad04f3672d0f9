import { add, gather, slice, type Tensor } from '@covtinet/tensor';
import { dense, normalizeLayer, Scope, zeros } from '@covtinet/training';
import { attention, type AttentionPlan } from './attention.js';
import type { EncoderConfig } from './config.js';
import { distanceBias } from './distance-bias.js';
import { lowRankUpdate } from './lora.js';
import { packedLayout, type TokenLayout } from './token-layout.js';

export interface EncoderPlan {
  config: EncoderConfig;
  layout: TokenLayout;
  /** The embeddings and this many layers do not learn, and have no dropout. */
  freeze?: number;
  /** The rank of LoRA's updates to the queries and values of the other layers. */
  lora?: number;
}

export interface EncoderSpan {
  /** [tokens, width]: what the frozen layers give, if it is known already. */
  states?: Tensor;
  /** How many layers to pass. */
  layers?: number;
  /** Whether only each text's first token is wanted, which saves most of the last layer's work. */
  firstsOnly?: boolean;
}

/** The state of each token after the last layer (Devlin et al. 2019): [tokens, width]. */
export function encode(root: Scope, plan: EncoderPlan, span: EncoderSpan = {}): Tensor {
  const { states, layers = plan.config.layers, firstsOnly = false } = span;
  const scope = root.child(plan.config.family.prefix);
  let x = states ?? embed(scope, plan);
  if (states && firstsOnly && plan.freeze === layers) return plan.layout.firsts(states);
  for (let index = states ? plan.freeze! : 0; index < layers; index++)
    x = layer(scope, plan, index, x, firstsOnly && index === layers - 1);
  return x;
}

/** [tokens, width] after the embeddings, and after each layer. */
export function hiddenStates(root: Scope, plan: EncoderPlan): Tensor[] {
  const scope = root.child(plan.config.family.prefix);
  const states = [embed(scope, plan)];
  for (let index = 0; index < plan.config.layers; index++)
    states.push(layer(scope, plan, index, states[index], false));
  return states;
}

export const wordTableName = ({ family }: EncoderConfig): string =>
  `${family.prefix}.embeddings.word_embeddings.weight`;

/** The shapes of the weights of the embeddings and the first `layers`. */
export function encoderShapes(config: EncoderConfig, layers?: number): Scope['shapes'] {
  const scope = new Scope();
  encode(scope, { config, layout: packedLayout() }, { layers });
  return scope.shapes;
}

function embed(encoder: Scope, { config, layout, freeze }: EncoderPlan): Tensor {
  const { embeddingWidth, width, family } = config;
  const scope = encoder.child('embeddings');
  const table = (name: string, rows: number): Tensor =>
    scope.weight(`${name}.weight`, [rows, embeddingWidth], zeros);
  const words = layout.lookUp(scope.child('word_embeddings'), [config.vocabulary, embeddingWidth]);
  const placed = add(words, gather(table('position_embeddings', config.positions), layout.positions));
  const typed = config.tokenTypes
    ? add(placed, slice(table('token_type_embeddings', config.tokenTypes), 0, 0, 1))
    : placed;
  const normalized = normalizeLayer(scope.child('LayerNorm'), typed, config.epsilon);
  const x = scope.dropout('output', normalized, freeze ? 0 : config.dropout.hidden);
  return family.widen && (family.widen.always || embeddingWidth !== width)
    ? dense(encoder.child(family.widen.name), x, width)
    : x;
}

function layer(encoder: Scope, plan: EncoderPlan, index: number, x: Tensor, firstsOnly: boolean): Tensor {
  const { config, layout, freeze = 0, lora } = plan;
  const { family, width } = config;
  const { parts } = family;
  const scope = encoder.child(family.layer(Math.floor((index * config.layerGroups) / config.layers)));
  const learns = index >= freeze;

  const project = (part: keyof typeof parts, rows: Tensor, global: boolean): Tensor => {
    const own = scope.child(parts[part] + (global ? '_global' : ''));
    const y = dense(own, rows, width);
    return lora && learns && part !== 'key' ? add(y, lowRankUpdate(own, rows, lora)) : y;
  };
  const drop = (site: string, weights: Tensor): Tensor =>
    scope.dropout(`${index} ${site}`, weights, learns ? config.dropout.attention : 0, config.positions);
  const addAndNormalize = (skip: Tensor, part: 'mix' | 'contract', rows: Tensor, norm: string): Tensor => {
    const rate = learns && part !== family.undropped ? config.dropout.hidden : 0;
    const y = scope.dropout(`${index} ${part}`, dense(scope.child(parts[part]), rows, width), rate);
    return normalizeLayer(scope.child(norm), add(skip, y), config.epsilon);
  };

  const bias: AttentionPlan['bias'] = family.hasDistanceBias
    ? (queries, length) => distanceBias(encoder, config, queries, length)
    : undefined;
  const reach = config.reaches?.[index];
  const context = attention({ config, layout, project, drop, reach, bias }, x, firstsOnly);
  const attended = addAndNormalize(firstsOnly ? layout.firsts(x) : x, 'mix', context, parts.attentionNorm);
  const expanded = config.activation(dense(scope.child(parts.expand), attended, config.innerWidth));
  return addAndNormalize(attended, 'contract', expanded, parts.norm);
}
