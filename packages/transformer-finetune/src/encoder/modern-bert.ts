// ModernBERT (Warner et al. 2024): norms before each block, rotary positions, gated feed-forward blocks, and
// attention within a window in most layers.
import { add, concat, constant, gather, multiply, reshape, split, type Tensor } from '@covtinet/tensor/graph';
import type { Scope } from '@covtinet/training';
import { attention } from './attention.js';
import type { Blocks, EncoderPlan } from './encoder.js';
import { linear, normalize } from './linear.js';
import { lowRankUpdate } from './lora.js';

export const MODERN_BLOCKS: Blocks = {
  embed(encoder, { config, layout, freeze }) {
    const scope = encoder.child('embeddings');
    const words = layout.lookUp(scope.child(config.family.wordTable), [config.vocabulary, config.width]);
    const x = normalize(scope.child('norm'), words, config);
    return scope.dropout('output', x, freeze ? 0 : config.dropout.embeddings);
  },

  layer(encoder, plan, index, x, firstsOnly) {
    const { config, layout, freeze = 0, lora } = plan;
    const { width, innerWidth, biases } = config;
    const scope = encoder.child(config.family.layer(index));
    const learns = index >= freeze;
    const drop = (site: string, y: Tensor, rate: number, widest?: number): Tensor =>
      scope.dropout(site, y, learns ? rate : 0, widest);

    // The embeddings have just been normalised.
    const normalized = index === 0 ? x : normalize(scope.child('attn_norm'), x, config);
    const fused = scope.child('attn.Wqkv');
    const projected = linear(fused, normalized, 3 * width, biases.attention);
    const updated =
      lora && learns ? add(projected, lowRankUpdate(fused, normalized, lora, 3 * width)) : projected;
    const [query, key, value] = split(updated, 1, [width, width, width]);
    const base = config.rotaryBases![index];
    const parts = { query: rotate(encoder, plan, query, base), key: rotate(encoder, plan, key, base), value };
    const context = attention(
      {
        config,
        layout,
        project: (part) => parts[part],
        drop: (site, weights) => drop(site, weights, config.dropout.attention, config.positions),
        reach: config.reaches?.[index],
      },
      normalized,
      false,
    );
    const mixed = linear(scope.child('attn.Wo'), context, width, biases.attention);
    const whole = add(x, drop('mix', mixed, config.dropout.attention));
    const attended = firstsOnly ? layout.firsts(whole) : whole;

    const expanded = linear(
      scope.child('mlp.Wi'),
      normalize(scope.child('mlp_norm'), attended, config),
      2 * innerWidth,
      biases.inner,
    );
    const [signal, gate] = split(expanded, 1, [innerWidth, innerWidth]);
    const gated = drop('inner', multiply(config.activation(signal), gate), config.dropout.hidden);
    return add(attended, linear(scope.child('mlp.Wo'), gated, width, biases.inner));
  },

  finish: (encoder, { config }, x) => normalize(encoder.child('final_norm'), x, config),
};

/** Turns each head's pair (i, i + d/2) by the angle position · base^(−2i/d) (Su et al. 2021). */
function rotate(encoder: Scope, { config, layout }: EncoderPlan, x: Tensor, base: number): Tensor {
  const { heads, positions } = config;
  const size = config.width / heads;
  const half = size / 2;
  const ofTokens = (name: string, entry: (angle: number, isFirstHalf: boolean) => number): Tensor =>
    encoder.once(`${name} ${base}`, () => {
      const table = new Float32Array(positions * size);
      for (let column = 0; column < size; column++) {
        // Pretraining rounded the frequencies and the angles to float32.
        const frequency = Math.fround(1 / Math.fround(base ** Math.fround((column % half) / half)));
        for (let position = 0; position < positions; position++)
          table[position * size + column] = entry(Math.fround(position * frequency), column < half);
      }
      return gather(constant(table, [positions, 1, size]), layout.positions); // [tokens, 1, d]
    });
  const cosines = ofTokens('cosines', Math.cos);
  const sines = ofTokens('sines', (angle, isFirstHalf) => (isFirstHalf ? -1 : 1) * Math.sin(angle));
  const byHead = reshape(x, [x.shape[0], heads, size]);
  const swapped = concat(split(byHead, 2, [half, half]).reverse(), 2);
  return reshape(add(multiply(byHead, cosines), multiply(swapped, sines)), x.shape);
}
