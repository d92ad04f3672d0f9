import { concat, type Backend, type Tensor } from '@covtinet/tensor/graph';
import { hiddenStates, type EncoderPlan } from '../encoder/encoder.js';
import { meanOverTokens } from '../encoder/token-layout.js';
import { tokensOf } from '../encoder/tokens.js';
import { openTokenizer } from '../tokenizer/tokenizer.js';
import { requireLayers, USUAL_MAX_LENGTH, type FrozenEncoder } from './frozen-encoder.js';
import { fromPacked, isTunable, type PackedEncoder } from './packed-encoder.js';
import { openWithTransformersJs } from './transformers-js.js';
import { isWorthLanes, vectorProgram, type VectorProgram } from './vector-program.js';

/** [texts, layers · width] */
export const layerMeans = ({ layout }: EncoderPlan, states: Tensor[], layers: readonly number[]): Tensor =>
  concat(
    layers.map((layer) => meanOverTokens(layout, states[layer])),
    1,
  );

/** Runs on the calling thread, unless it `maySpread` many texts over threads of its own. */
export async function openEncoder(
  packed: PackedEncoder,
  backend: Backend,
  { maySpread = false } = {},
): Promise<FrozenEncoder> {
  if (!isTunable(packed)) return openWithTransformersJs(packed, backend.threads);
  const encoder = fromPacked(packed);
  const { width, layers: depth, positions, firstPosition } = encoder.config;
  const tokenizer = openTokenizer(encoder.spec);
  const programs = new Map<string, Promise<VectorProgram>>();

  function programFor(layers: readonly number[], lanes: boolean): Promise<VectorProgram> {
    requireLayers(layers, 0, depth);
    return programs.getOrInsertComputed(layers.join(), () =>
      vectorProgram(
        encoder,
        backend,
        (scope, plan) => ({ vectors: layerMeans(plan, hiddenStates(scope, plan), layers) }),
        { lanes },
      ),
    );
  }
  const tokenize: FrozenEncoder['tokenize'] = (text, maxLength = USUAL_MAX_LENGTH) =>
    tokenizer.encode(text, Math.min(maxLength, positions - firstPosition));

  return {
    width,
    depth,
    tokenize,
    async encode(texts, { maxLength, layers = [depth], ...control } = {}) {
      const read = texts.map((text) => tokensOf(tokenize(text, maxLength).ids));
      return (await programFor(layers, maySpread && isWorthLanes(read))).run(read, control);
    },
    async dispose() {
      const opened = [...programs.values()];
      programs.clear();
      for (const result of await Promise.allSettled(opened))
        if (result.status === 'fulfilled') await result.value.dispose();
    },
  };
}
