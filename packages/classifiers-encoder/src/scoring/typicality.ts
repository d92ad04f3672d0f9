import type { Matrix } from './likeness.js';

/**
 * A label's centroid says whether a text is of its topic, and changes little with the number of training texts. Where a
 * label has no one topic, as in sentiment, the nearest training text says more.
 */
const NEAREST_WEIGHT = 0.5;

/** The top layer's share of standardised vectors, at length 1. It holds the topic. */
export function topLayer({ shape: [count, size], data }: Matrix, width: number): Matrix {
  const top = new Float32Array(count * width);
  const scale = Math.sqrt(size / width);
  for (let row = 0; row < count; row++)
    for (let at = 0; at < width; at++) top[row * width + at] = scale * data[(row + 1) * size - width + at];
  return { shape: [count, width], data: top };
}

/** From a text's largest cosines, in the top layer: with a label's centroid, and with a training text. */
export const typicalityOf = (ofCentroid: number, ofText: number): number =>
  ofCentroid + NEAREST_WEIGHT * ofText;
