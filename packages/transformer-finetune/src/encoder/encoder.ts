import type { Tensor } from '@covtinet/tensor';
import { Scope } from '@covtinet/training/scoring';
import type { EncoderConfig } from './config.js';
import { packedLayout, type TokenLayout } from './token-layout.js';

export interface EncoderPlan {
  config: EncoderConfig;
  layout: TokenLayout;
  /** The embeddings and this many layers do not learn, and have no dropout. */
  freeze?: number;
  /** The rank of LoRA's updates to the queries and values of the other layers, and to keys that share their matrix. */
  lora?: number;
}

export interface EncoderSpan {
  /** [tokens, width]: what the frozen layers give, if it is known already. */
  states?: Tensor;
  /** Stop after this many layers, with states that can be given as `states`. */
  layers?: number;
  /** Whether only each text's first token is wanted, which saves most of the last layer's work. */
  firstsOnly?: boolean;
}

/** The stages of an architecture. Each gives [tokens, width]. */
export interface Blocks {
  embed(encoder: Scope, plan: EncoderPlan): Tensor;
  layer(encoder: Scope, plan: EncoderPlan, index: number, x: Tensor, firstsOnly: boolean): Tensor;
  /** What follows the last layer. */
  finish(encoder: Scope, plan: EncoderPlan, x: Tensor): Tensor;
}

/** The state of each token after the last layer: [tokens, width]. */
export function encode(root: Scope, plan: EncoderPlan, span: EncoderSpan = {}): Tensor {
  const { states, layers = plan.config.layers, firstsOnly = false } = span;
  const { prefix, blocks } = plan.config.family;
  const scope = root.child(prefix);
  let x = states ?? blocks.embed(scope, plan);
  if (states && firstsOnly && plan.freeze === layers) x = plan.layout.firsts(states);
  for (let index = states ? plan.freeze! : 0; index < layers; index++)
    x = blocks.layer(scope, plan, index, x, firstsOnly && index === layers - 1);
  return span.layers === undefined ? blocks.finish(scope, plan, x) : x;
}

/**
 * [tokens, width] after the embeddings, and after each layer. The last is what `encode` gives. With what the frozen
 * layers have `given`, the earlier ones are missing.
 */
export function hiddenStates(root: Scope, plan: EncoderPlan, given?: Tensor): Tensor[] {
  const { prefix, blocks } = plan.config.family;
  const scope = root.child(prefix);
  const first = given ? plan.freeze! : 0;
  const states: Tensor[] = [];
  states[first] = given ?? blocks.embed(scope, plan);
  for (let index = first; index < plan.config.layers; index++)
    states.push(blocks.layer(scope, plan, index, states[index], false));
  return states.with(-1, blocks.finish(scope, plan, states.at(-1)!));
}

export const wordTableName = ({ family }: EncoderConfig): string =>
  `${family.prefix}.embeddings.${family.wordTable}.weight`;

/** The shapes of all the weights, or of those of the embeddings and the first `layers`. */
export function encoderShapes(config: EncoderConfig, layers?: number): Scope['shapes'] {
  const scope = new Scope();
  encode(scope, { config, layout: packedLayout() }, { layers });
  return scope.shapes;
}
