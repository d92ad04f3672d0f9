// How alike two texts are to the encoder: exp(SHARPNESS · (cosine − 1)), over a few of its layers.
import { cleanText } from '@covtinet/task/presets';
import type { Preset } from '@covtinet/task';

export const SHARPNESS = 1.5;

/** A row-major matrix. */
export interface Matrix {
  shape: readonly number[];
  data: Float32Array;
}

/** What makes a text's mean states comparable. Both are [layers, width]. */
export interface Standards {
  centre: Matrix;
  scale: Matrix;
}

/** The layers at a half, three quarters and the top. The middle ones keep the syntax and tone that the top drops. */
export const layersOf = (depth: number): number[] => [
  ...new Set([0.5, 0.75, 1].map((share) => Math.round(share * depth))),
];

/** Vocabularies have ড় ঢ় য় only in the two characters that NFC gives them. */
export const encoderText = (text: string, preset: Preset): string =>
  cleanText(text, { preset }).normalize('NFC');

/** Centres and scales each layer's vector, in place, and gives it an equal share of a length of 1. */
export function standardize(vectors: Float32Array, { centre, scale }: Standards): Matrix {
  const [layers, width] = centre.shape;
  for (let start = 0; start < vectors.length; start += width) {
    const offset = start % (layers * width);
    let squares = 0;
    for (let at = 0; at < width; at++) {
      const value = (vectors[start + at] - centre.data[offset + at]) * scale.data[offset + at];
      vectors[start + at] = value;
      squares += value * value;
    }
    const factor = squares > 0 ? 1 / Math.sqrt(layers * squares) : 0;
    for (let at = start; at < start + width; at++) vectors[at] *= factor;
  }
  return { shape: [vectors.length / (layers * width), layers * width], data: vectors };
}
