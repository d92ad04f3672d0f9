// MPNet adds to each attention score a learnt number for the head and the two tokens' distance (Raffel et al. 2020).
import { constant, gather, matmul, transpose, type Dim, type Tensor } from '@covtinet/tensor/graph';
import { zeros, type Scope } from '@covtinet/training/scoring';
import type { EncoderConfig } from './config.js';
import { offsets } from './token-layout.js';

/** Transformers uses these whatever the config says. Half of the buckets are for each side. */
const BUCKETS = 32;
const EXACT = 8;

/** Distances under 8 have a bucket each. Then a bucket spans a factor of √2, and the last holds all from 91 on. */
function bucketOf(queryAfterKey: number): number {
  const distance = Math.abs(queryAfterKey);
  const far = EXACT + Math.floor(Math.log2((distance / EXACT) ** 2));
  return (
    (queryAfterKey < 0 ? BUCKETS / 2 : 0) + (distance < EXACT ? distance : Math.min(far, BUCKETS / 2 - 1))
  );
}

/** [heads, queries, length], for the first `queries` tokens. */
export function distanceBias(
  encoder: Scope,
  { heads, positions }: EncoderConfig,
  queries: Dim,
  length: Dim,
): Tensor {
  // A product with one-hot rows has a gradient, where a gather by computed indices has none.
  const oneHot = encoder.once('buckets', () => {
    const data = new Float32Array(2 * positions * BUCKETS);
    for (let at = 0; at < 2 * positions; at++) data[at * BUCKETS + bucketOf(at - positions)] = 1;
    return constant(data, [2 * positions, BUCKETS]);
  });
  const table = encoder.weight('encoder.relative_attention_bias.weight', [BUCKETS, heads], zeros);
  return encoder.once(`distances ${queries} ${length}`, () =>
    transpose(matmul(gather(oneHot, offsets(queries, length, positions)), table), [2, 0, 1]),
  );
}
