import { InputError, type RunControl } from '@covtinet/core';

export interface LayerOptions extends RunControl {
  /** Texts are cut at this many tokens, their separators included, or at the encoder's own limit. */
  maxLength?: number;
  /** From 0, the embeddings, to `depth`, the top, which is the default. */
  layers?: readonly number[];
}

/** A pretrained encoder that does not learn. */
export interface FrozenEncoder {
  width: number;
  /** It is 1 for an encoder that shows only its top layer. */
  depth: number;
  /** [texts, layers, width]: the mean of each layer's states over a text's tokens. */
  encode(texts: readonly string[], options?: LayerOptions): Promise<Float32Array>;
  /** The ids that `encode` reads. */
  tokenize(text: string, maxLength?: number): { ids: Int32Array; wasCut: boolean };
  dispose(): Promise<void>;
}

/** Attention's time and memory grow with the square of the length, so longer texts must be asked for. */
export const USUAL_MAX_LENGTH = 512;

export function requireLayers(layers: readonly number[], lowest: number, depth: number): void {
  if (
    layers.length === 0 ||
    !layers.every((layer) => Number.isInteger(layer) && layer >= lowest && layer <= depth)
  )
    throw new InputError('bad-option', `The layers of this encoder are ${lowest} to ${depth}.`);
}

/** [texts, size]. Each batch lists the positions of its texts, and `compute` gives their rows, `lanes` batches at once. */
export async function collectVectors(
  batches: readonly number[][],
  size: number,
  compute: (members: number[]) => Promise<Float32Array | Int32Array>,
  { signal, onProgress, lanes = 1, stage = 'Encoding' }: RunControl & { lanes?: number; stage?: string },
): Promise<Float32Array> {
  const total = batches.reduce((count, { length }) => count + length, 0);
  const vectors = new Float32Array(total * size);
  let done = 0;
  const waiting = batches.toReversed();
  async function work(): Promise<void> {
    for (let members; (members = waiting.pop());) {
      signal?.throwIfAborted();
      const rows = await compute(members);
      members.forEach((member, row) =>
        vectors.set(rows.subarray(row * size, (row + 1) * size), member * size),
      );
      done += members.length;
      onProgress?.({ type: 'progress', stage, done, total, unit: 'texts' });
    }
  }
  const working = Array.from({ length: lanes }, work);
  // After a failure the other lanes finish only the batch in hand.
  await Promise.all(working).finally(() => {
    waiting.length = 0;
    return Promise.allSettled(working);
  });
  return vectors;
}
