import type { Engine, Scored, Scorer } from '@covtinet/classifiers-core';
import type { Manifest, StoredModel } from '@covtinet/core';
import { add, constant, multiply, type Backend, type Tensor, type Weights } from '@covtinet/tensor/graph';
import { networkRunner } from './network-runner.js';
import type { Network } from './network.js';

/** Scores texts with a stored model's `network` part. */
export async function networkScorer<Item extends { length: number }>(
  network: Network<Item>,
  { manifest, parts }: StoredModel,
  engine: Engine<Backend>,
  read: (texts: readonly string[]) => Omit<Scored, 'scores'> & { items: Item[] },
): Promise<Scorer> {
  const runner = networkRunner(network, await engine.backend(), (parts.network ?? {}) as Weights, engine);
  const classes = manifest.labels.length;
  return {
    async score(texts) {
      const { items, ...findings } = read(texts);
      const scores = new Float32Array(texts.length * classes);
      (await runner.logits(items)).forEach((row, text) => scores.set(row, text * classes));
      return { scores, ...findings };
    },
    dispose: () => runner.dispose(),
  };
}

/** The logits of an export, whose softmax or sigmoids are the model's probabilities. */
export function calibratedLogits(scores: Tensor, { calibration }: Manifest): Tensor {
  if (!calibration) return scores;
  const [scales, shifts] = [calibration.scales, calibration.shifts].map((list) =>
    constant(Float32Array.from(list)),
  );
  return add(multiply(scores, scales), shifts);
}
