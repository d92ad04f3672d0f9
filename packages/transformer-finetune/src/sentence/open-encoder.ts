import { concat, type Backend } from '@covtinet/tensor/graph';
import { hiddenStates } from '../encoder/encoder.js';
import { meanOverTokens } from '../encoder/token-layout.js';
import { openTokenizer } from '../tokenizer/tokenizer.js';
import { requireLayers, USUAL_MAX_LENGTH, type FrozenEncoder } from './frozen-encoder.js';
import { fromPacked, isTunable, type PackedEncoder } from './packed-encoder.js';
import { openWithTransformersJs } from './transformers-js.js';
import { vectorProgram, type VectorProgram } from './vector-program.js';

/** Runs on the calling thread. */
export async function openEncoder(packed: PackedEncoder, backend: Backend): Promise<FrozenEncoder> {
  if (!isTunable(packed)) return openWithTransformersJs(packed, backend.threads);
  const encoder = fromPacked(packed);
  const { width, layers: depth, positions, firstPosition } = encoder.config;
  const tokenizer = openTokenizer(encoder.spec);
  const programs = new Map<string, Promise<VectorProgram>>();

  function programFor(layers: readonly number[]): Promise<VectorProgram> {
    requireLayers(layers, 0, depth);
    return programs.getOrInsertComputed(layers.join(), () =>
      vectorProgram(encoder, backend, (scope, plan) => {
        const states = hiddenStates(scope, plan);
        const means = layers.map((layer) => meanOverTokens(plan.layout, states[layer]));
        return concat(means, 1);
      }),
    );
  }
  const tokenize: FrozenEncoder['tokenize'] = (text, maxLength = USUAL_MAX_LENGTH) =>
    tokenizer.encode(text, Math.min(maxLength, positions - firstPosition));

  return {
    width,
    depth,
    tokenize,
    async encode(texts, { maxLength, layers = [depth], ...control } = {}) {
      const program = await programFor(layers);
      const ids = texts.map((text) => tokenize(text, maxLength).ids);
      return program.run(ids, control);
    },
    async dispose() {
      const opened = [...programs.values()];
      programs.clear();
      for (const result of await Promise.allSettled(opened))
        if (result.status === 'fulfilled') await result.value.dispose();
    },
  };
}
