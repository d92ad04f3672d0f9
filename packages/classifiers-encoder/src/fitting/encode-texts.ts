import type { FitContext } from '@covtinet/classifiers-core';
import type { FrozenEncoder } from '@covtinet/transformer-finetune/frozen';
import { layersOf } from '../scoring/likeness.js';

/** A killed run loses no more than this many texts. */
const CHUNK = 1024;

/** [texts, layers, width]: the mean states of the layers that the head reads. A resumed run has those that were done. */
export async function encodeTexts(
  encoder: FrozenEncoder,
  texts: string[],
  maxLength: number,
  { checkpoint, signal, onProgress }: FitContext,
): Promise<Float32Array> {
  const layers = layersOf(encoder.depth);
  const size = layers.length * encoder.width;
  const states = new Float32Array(texts.length * size);
  for (let first = 0; first < texts.length; first += CHUNK) {
    let data = (await checkpoint?.read(`${first}`))?.arrays.states.data;
    if (!data) {
      data = await encoder.encode(texts.slice(first, first + CHUNK), {
        maxLength,
        layers,
        signal,
        onProgress: (event) =>
          event.type === 'progress' &&
          onProgress?.({ ...event, done: first + event.done, total: texts.length }),
      });
      await checkpoint?.write(`${first}`, { states: { shape: [data.length], data } });
    }
    states.set(data, first * size);
  }
  return states;
}
