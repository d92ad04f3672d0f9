import { InputError, type RunControl } from '@covtinet/core';
import { concat, openBackend, type BackendOptions, type Program } from '@covtinet/tensor';
import { Scope, tokenBatches } from '@covtinet/training';
import { hiddenStates } from '../encoder/encoder.js';
import { meanOverTokens, packedFeeds, packedLayout } from '../encoder/token-layout.js';
import { openTokenizer } from '../tokenizer/tokenizer.js';
import { fromPacked, type PackedEncoder } from './packed-encoder.js';

/** Enough to fill the 8-bit products, and few enough that a layer's states stay in the cache. */
const BATCH_TOKENS = { cpu: 512, cuda: 16_384, webgpu: 8192 };
/** A batch holds texts of like length, so attention needs no more. */
const GROUPS = 1;

export interface EncodeOptions extends RunControl {
  /** Texts are cut at this many tokens, their two separators included, or at the encoder's own limit. */
  maxLength?: number;
  /** From 0, the embeddings, to `depth`, the top, which is the default. */
  layers?: readonly number[];
}

/** A pretrained encoder that does not learn. */
export interface FrozenEncoder {
  width: number;
  depth: number;
  /** [texts, layers, width]: the mean of each layer's states over a text's tokens. */
  encode(texts: readonly string[], options?: EncodeOptions): Promise<Float32Array>;
  /** The ids that `encode` reads. */
  tokenize(text: string, maxLength?: number): { ids: Int32Array; wasCut: boolean };
  dispose(): Promise<void>;
}

/** Runs on the calling thread. */
export async function openEncoder(
  packed: PackedEncoder,
  engine: BackendOptions = {},
): Promise<FrozenEncoder> {
  const { config, spec, weights } = fromPacked(packed);
  const { width, layers: depth, firstPosition } = config;
  const tokenizer = openTokenizer(spec);
  const backend = await openBackend({
    backend: engine.backend,
    device: engine.device,
    threads: engine.threads,
  });
  const programs = new Map<string, Promise<Program>>();

  function programFor(layers: readonly number[]): Promise<Program> {
    if (
      layers.length === 0 ||
      !layers.every((layer) => Number.isInteger(layer) && layer >= 0 && layer <= depth)
    )
      throw new InputError('bad-option', `The layers of this encoder are 0 to ${depth}.`);
    if (!programs.has(layers.join())) {
      const layout = packedLayout({ groups: GROUPS });
      const states = hiddenStates(new Scope(), { config, layout });
      const means = layers.map((layer) => meanOverTokens(layout, states[layer]));
      programs.set(layers.join(), backend.compile([concat(means, 1)], weights));
    }
    return programs.get(layers.join())!;
  }
  const tokenize: FrozenEncoder['tokenize'] = (text, maxLength = 512) =>
    tokenizer.encode(text, Math.min(maxLength, config.positions - firstPosition));

  return {
    width,
    depth,
    tokenize,
    async encode(texts, { maxLength, layers = [depth], signal, onProgress } = {}) {
      const program = await programFor(layers);
      const size = layers.length * width;
      const vectors = new Float32Array(texts.length * size);
      const ids = texts.map((text) => tokenize(text, maxLength).ids);
      let done = 0;
      for (const members of tokenBatches(ids, BATCH_TOKENS[backend.device])) {
        signal?.throwIfAborted();
        const batch = members.map((member) => ids[member]);
        const [{ data }] = await program.run(packedFeeds(batch, firstPosition, GROUPS));
        members.forEach((member, row) =>
          vectors.set(data.subarray(row * size, (row + 1) * size), member * size),
        );
        done += members.length;
        onProgress?.({ type: 'progress', stage: 'Encoding', done, total: texts.length, unit: 'texts' });
      }
      return vectors;
    },
    async dispose() {
      const opened = [...programs.values()];
      programs.clear();
      for (const result of await Promise.allSettled(opened))
        if (result.status === 'fulfilled') await result.value.dispose();
    },
  };
}
