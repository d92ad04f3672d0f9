import { Random } from '@covtinet/core';
import { concat, type Tensor, type Trainer } from '@covtinet/tensor/graph';
import type { Network } from './network.js';
import { Scope } from './scope.js';

/** Enough that the means are steady, and a small share of an epoch. */
const BATCHES = 16;

/** Makes a function that sets a network's `statistic`s to their means over some training batches. */
export function statisticsUpdater<Item extends { length: number }>(
  network: Network<Item>,
  items: readonly Item[],
  { batchSize, seed }: { batchSize: number; seed: number },
): (trainer: Trainer) => Promise<void> {
  const graphs = new Map<number, { parts: Map<string, Tensor>; joined: Tensor }>();
  const graphOf = (layout: number): { parts: Map<string, Tensor>; joined: Tensor } | undefined => {
    if (!graphs.has(layout)) {
      const scope = new Scope(true);
      network.logits(scope, layout);
      if (scope.statistics.size > 0)
        graphs.set(layout, { parts: scope.statistics, joined: concat([...scope.statistics.values()], 0) });
    }
    return graphs.get(layout);
  };
  const sample = new Random(seed, 'statistics').shuffle([...items]).slice(0, BATCHES * batchSize);

  return async (trainer) => {
    let [means, parts]: [Float32Array | undefined, Map<string, Tensor>] = [undefined, new Map()];
    for (let first = 0; first < sample.length; first += batchSize) {
      const batch = sample.slice(first, first + batchSize);
      const { layout, feeds } = network.collate(batch);
      const graph = graphOf(layout);
      if (!graph) return;
      const { data } = await trainer.run(graph.joined, feeds);
      means = Float32Array.from(
        data,
        (value, at) => (means?.[at] ?? 0) + (value * batch.length) / sample.length,
      );
      ({ parts } = graph);
    }
    let end = 0;
    for (const [name, { shape }] of parts)
      await trainer.assign(name, means!.subarray(end, (end += shape[0] as number)));
  };
}
