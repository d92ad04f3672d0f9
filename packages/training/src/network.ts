import type { Random } from '@covtinet/core';
import type { Feeds, Tensor, Value } from '@covtinet/tensor';
import type { Scope } from './scope.js';

export interface Batch {
  /** Which variant of the graph these feeds are for, such as the number of length groups. */
  layout: number;
  feeds: Feeds;
  /** Row `i` of the logits belongs to item `order[i]`. */
  order: number[];
}

/** All that the fit loop needs to know of an architecture. An item is one text, as a list of tokens. */
export interface Network<Item extends { length: number }> {
  /** The tokens of a batch in prediction, for a network that is too wide for the usual. */
  batchTokens?: number;
  /** `random` is given in training, for networks that add noise to their input. */
  collate(items: readonly Item[], random?: Random): Batch;
  /** [texts, classes] */
  logits(scope: Scope, layout: number): Tensor;
}

/** Enough to fill the matrix products and share words, and few enough to stay in the cache. */
const BATCH_TOKENS = 8192;
/** What a text costs beyond its tokens, in tokens. */
const TEXT_OVERHEAD = 4;

/** Splits the numbers of the items into batches of like length, with about `size` tokens each. */
export function* tokenBatches(
  items: readonly { length: number }[],
  size = BATCH_TOKENS,
): Generator<number[]> {
  const waiting = [...items.keys()].sort((a, b) => items[a].length - items[b].length);
  while (waiting.length > 0) {
    const members: number[] = [];
    for (let tokens = 0; tokens < size && waiting.length > 0;) {
      members.push(waiting.pop()!);
      tokens += items[members.at(-1)!].length + TEXT_OVERHEAD;
    }
    yield members;
  }
}

/** The logits of each item, in order, computed in batches of like length. */
export async function inferLogits<Item extends { length: number }>(
  network: Network<Item>,
  items: readonly Item[],
  run: (batch: Batch) => Promise<Value>,
): Promise<Float32Array[]> {
  const logits = new Array<Float32Array>(items.length);
  for (const members of tokenBatches(items, network.batchTokens)) {
    const batch = network.collate(members.map((index) => items[index]));
    const { data, shape } = await run(batch);
    batch.order.forEach((member, row) => {
      logits[members[member]] = data.subarray(row * shape[1], (row + 1) * shape[1]) as Float32Array;
    });
  }
  return logits;
}
