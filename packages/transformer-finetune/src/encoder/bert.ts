// BERT (Devlin et al. 2019), and the families that differ from it in details.
import { add, gather, slice, type Tensor } from '@covtinet/tensor/graph';
import { dense, normalizeLayer, zeros, type Scope } from '@covtinet/training/scoring';
import { attention, type AttentionPlan } from './attention.js';
import { distanceBias } from './distance-bias.js';
import type { Blocks, EncoderPlan } from './encoder.js';
import { lowRankUpdate } from './lora.js';

export const BERT_BLOCKS: Blocks = { embed, layer, finish: (_encoder, _plan, x) => x };

function embed(encoder: Scope, { config, layout, freeze }: EncoderPlan): Tensor {
  const { embeddingWidth, width, family } = config;
  const scope = encoder.child('embeddings');
  const table = (name: string, rows: number): Tensor =>
    scope.weight(`${name}.weight`, [rows, embeddingWidth], zeros);
  const words = layout.lookUp(scope.child(family.wordTable), [config.vocabulary, embeddingWidth]);
  const placed = add(words, gather(table('position_embeddings', config.positions), layout.positions));
  const typed = config.tokenTypes
    ? add(placed, slice(table('token_type_embeddings', config.tokenTypes), 0, 0, 1))
    : placed;
  const normalized = normalizeLayer(scope.child('LayerNorm'), typed, config.epsilon);
  const x = scope.dropout('output', normalized, freeze ? 0 : config.dropout.embeddings);
  return family.widen && (family.widen.always || embeddingWidth !== width)
    ? dense(encoder.child(family.widen.name), x, width)
    : x;
}

function layer(encoder: Scope, plan: EncoderPlan, index: number, x: Tensor, firstsOnly: boolean): Tensor {
  const { config, layout, freeze = 0, lora } = plan;
  const { family, width } = config;
  const parts = family.parts!;
  const scope = encoder.child(family.layer(Math.floor((index * config.layerGroups) / config.layers)));
  const learns = index >= freeze;

  const project = (part: keyof typeof parts, rows: Tensor, global: boolean): Tensor => {
    const own = scope.child(parts[part] + (global ? '_global' : ''));
    const y = dense(own, rows, width);
    return lora && learns && part !== 'key' ? add(y, lowRankUpdate(own, rows, lora, width)) : y;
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
