import { probabilities } from '@covtinet/core';
import type { Scorer, Served } from '@covtinet/core/node';
import { openBackend, type PredictionOptions, type Weights } from '@covtinet/tensor';
import { networkRunner } from './network-runner.js';
import type { Network } from './network.js';

/** Scores texts with a stored model's `network` part. */
export async function networkScorer<Item extends { length: number }>(
  network: Network<Item>,
  { model, engine }: Served<PredictionOptions>,
  threads: number,
  read: (texts: string[]) => { items: Item[]; remarks: Record<string, number[]> },
): Promise<Scorer> {
  const backend = await openBackend({ ...engine, threads });
  const runner = networkRunner(network, backend, (model.parts.network ?? {}) as Weights, engine);
  return async (texts) => {
    const { items, remarks } = read(texts);
    const logits = await runner.logits(items);
    const scores = logits.flatMap((row) => probabilities(row, Boolean(model.manifest.multiLabel)));
    return { probabilities: Float64Array.from(scores), remarks };
  };
}
