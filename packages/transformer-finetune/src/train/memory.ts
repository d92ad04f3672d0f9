import { InputError, note, sizeOf, type RunControl } from '@covtinet/core';
import type { Scope } from '@covtinet/training';
import { totalmem } from 'node:os';
import type { EncoderConfig } from '../encoder/config.js';

/** Node, ONNX Runtime and a tokenizer. */
const BASE_BYTES = 0.5e9;
/** Copies of a weight that learns: the best so far, the current, two moments, and its gradient in and out of the graph. */
const TRAINED_COPIES = 6;
/** Copies of one that does not: the checkpoint's, and for each of two graphs the compiled one and its source. */
const FROZEN_COPIES = 4;

export interface Workload {
  config: EncoderConfig;
  shapes: Scope['shapes'];
  learns(name: string): boolean;
  /** The layers that gradients pass through. */
  layers: number;
  texts: readonly { length: number }[];
  batchSize: number;
  /** Whether every word is scored, as in masked language modelling. */
  scoresWords?: boolean;
}

/** The peak memory of training, in bytes. It errs on the high side. */
export function estimateMemory({
  config,
  shapes,
  learns,
  layers,
  texts,
  batchSize,
  scoresWords,
}: Workload): number {
  let floats = 0;
  for (const [name, shape] of shapes) {
    const isRowTable = name.includes('word_embeddings') && !scoresWords;
    const copies = learns(name) ? (isRowTable ? 3 : TRAINED_COPIES) : isRowTable ? 1 : FROZEN_COPIES;
    floats += copies * sizeOf(shape);
  }
  const size = Math.min(batchSize, texts.length);
  /** The sum over a heavy batch: four standard deviations above the mean, and with room for the largest item. */
  const heavyBatch = (cost: (length: number) => number): number => {
    const costs = texts.map(({ length }) => cost(length));
    const mean = costs.reduce((a, b) => a + b) / costs.length;
    const variance = costs.reduce((total, value) => total + (value - mean) ** 2, 0) / costs.length;
    const largest = costs.reduce((a, b) => Math.max(a, b));
    return Math.min(
      size * largest,
      Math.max(size * mean + 4 * Math.sqrt(size * variance), (size - 1) * mean + largest),
    );
  };
  const perToken =
    (layers + 1) * (14 * config.width + 4 * config.innerWidth) + (scoresWords ? 0.6 * config.vocabulary : 0);
  floats += heavyBatch((length) => length * perToken + (layers + 1) * 4 * config.heads * length ** 2);
  return BASE_BYTES + 4 * floats;
}

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** Refuses a job that cannot fit in `memory` gigabytes. Returns the bytes to spare. */
export function requireMemory(needed: number, memory: number | undefined, control: RunControl): number {
  const limit = memory ?? Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (needed > limit) {
    throw new InputError(
      'too-large',
      `Training needs about ${gigabytes(needed)} of memory, and ${gigabytes(limit)} is the limit.`,
      {
        remedy:
          'Lower `batchSize` (and raise `accumulation`) or `maxLength`, use `freeze` or `lora`, or set the limit with `memory`.',
      },
    );
  }
  note(control, `Training needs about ${gigabytes(needed)} of memory.`);
  return limit - needed;
}
