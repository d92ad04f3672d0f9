import type { Backend, Program, Weights } from '@covtinet/tensor';
import { inferLogits, type Network } from './network.js';
import { Scope } from './scope.js';

/** Computes logits with fixed weights. Each layout is compiled when it is first needed. */
export function networkRunner<Item extends { length: number }>(
  network: Network<Item>,
  backend: Backend,
  weights: Weights,
  options?: { int8?: boolean },
): {
  logits(items: readonly Item[], signal?: AbortSignal): Promise<Float32Array[]>;
  dispose(): Promise<void>;
} {
  const programs = new Map<number, Program>();
  return {
    logits: (items, signal) =>
      inferLogits(network, items, async ({ layout, feeds }) => {
        signal?.throwIfAborted();
        if (!programs.has(layout)) {
          programs.set(
            layout,
            await backend.compile([network.logits(new Scope(), layout)], weights, options),
          );
        }
        return (await programs.get(layout)!.run(feeds))[0];
      }),
    async dispose() {
      for (const program of programs.values()) await program.dispose();
    },
  };
}
