import {
  add,
  constant,
  gather,
  matmul,
  multiply,
  range,
  reshape,
  softmax,
  subtract,
  transpose,
  type Dim,
  type Tensor,
} from '@covtinet/tensor/graph';
import { paddingBias } from '@covtinet/training/scoring';
import type { EncoderConfig } from './config.js';
import { offsets, type TokenGroup, type TokenLayout } from './token-layout.js';

export interface AttentionPlan {
  config: EncoderConfig;
  layout: TokenLayout;
  /** x · Wᵀ + b. Longformer has a second, global set of projections for its first token. */
  project(part: 'query' | 'key' | 'value', x: Tensor, global: boolean): Tensor;
  /** Dropout on attention weights. */
  drop(site: string, weights: Tensor): Tensor;
  /** How far a token sees to either side. */
  reach?: number;
  /** MPNet: [heads, queries, length], added to the scores. */
  bias?(queries: Dim, length: Dim): Tensor;
}

/** Multi-head self-attention: [tokens, width], or with `firstsOnly` the first tokens' rows alone. */
export function attention(plan: AttentionPlan, x: Tensor, firstsOnly: boolean): Tensor {
  const { layout, reach } = plan;
  if (firstsOnly) return layout.collectTexts(contexts(plan, x, true));
  const local = contexts(plan, x, false);
  if (reach === undefined || !plan.config.family.hasGlobalToken) return layout.collectTokens(local);
  const global = contexts(plan, x, true);
  return layout.collectTokens(
    local.map((context, group) => {
      const first = reshape(isFirst(plan.config, context.shape[1]), [context.shape[1], 1]);
      return add(context, multiply(subtract(global[group], context), first));
    }),
  );
}

/** softmax(Q·Kᵀ / √d) · V for each head. Gives [texts, queries, width] for each group. */
function contexts(
  { config, layout, project, drop, reach, bias }: AttentionPlan,
  x: Tensor,
  firstsOnly: boolean,
): Tensor[] {
  const { width, heads } = config;
  const global = firstsOnly && reach !== undefined;
  const query = project('query', firstsOnly ? layout.firsts(x) : x, global);
  const [key, value] = [project('key', x, global), project('value', x, global)];
  const byHead = (rows: Tensor): Tensor =>
    transpose(reshape(rows, [...rows.shape.slice(0, 2), heads, width / heads]), [0, 2, 1, 3]); // [texts, heads, length, d]

  return layout.groups.map((group, index) => {
    const queries = firstsOnly ? group.select(query) : group.spread(query);
    const scores = matmul(byHead(queries), byHead(group.spread(key)), { transposeB: true });
    const visible = visibility(config, group, firstsOnly ? undefined : reach);
    const added = bias ? add(visible, bias(queries.shape[1], group.mask.shape[1])) : visible;
    const weights = drop(
      `${index} ${firstsOnly}`,
      softmax(add(multiply(scores, (width / heads) ** -0.5), added)),
    );
    return reshape(transpose(matmul(weights, byHead(group.spread(value))), [0, 2, 1, 3]), queries.shape);
  });
}

/** What is added to the scores, so that padding and tokens out of reach get no weight. */
function visibility(config: EncoderConfig, { mask }: TokenGroup, reach?: number): Tensor {
  const [texts, length] = mask.shape;
  const present = reshape(mask, [texts, 1, 1, length]);
  if (reach === undefined) return paddingBias(present);
  const { positions } = config;
  const isFar = constant(
    Float32Array.from({ length: 2 * positions }, (_, at) => Number(Math.abs(at - positions) > reach)),
  );
  const far = gather(isFar, offsets(length, length, positions)); // [length, length]
  const hidden = multiply(far, config.family.hasGlobalToken ? subtract(isFirst(config, length), 1) : -1);
  return paddingBias(multiply(present, add(hidden, 1)));
}

/** [length]: 1, 0, 0, … */
function isFirst({ positions }: EncoderConfig, length: Tensor['shape'][number]): Tensor {
  return gather(constant(new Float32Array(positions).fill(1, 0, 1)), range(length));
}
