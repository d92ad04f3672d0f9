import type { RunControl } from '@covtinet/core';
import type { Backend, Weights } from '@covtinet/tensor';
import { Scope, tokenBatches } from '@covtinet/training';
import { BATCH_TOKENS, type Tokens } from '../encoder/classifier.js';
import type { EncoderConfig } from '../encoder/config.js';
import { encode } from '../encoder/encoder.js';
import { packedFeeds, packedLayout } from '../encoder/token-layout.js';

/** Runs the frozen layers once, and gives each text its `states`, so that no epoch has to run them. */
export async function cacheStates(
  texts: Tokens[],
  {
    config,
    freeze,
    weights,
    backend,
  }: { config: EncoderConfig; freeze: number; weights: Weights; backend: Backend },
  { signal, onProgress }: RunControl,
): Promise<void> {
  const program = await backend.compile(
    [encode(new Scope(), { config, layout: packedLayout() }, { layers: freeze })],
    weights,
  );
  try {
    let done = 0;
    for (const members of tokenBatches(texts, BATCH_TOKENS)) {
      signal?.throwIfAborted();
      const [{ data }] = await program.run(
        packedFeeds(
          members.map((member) => texts[member].ids),
          config.firstPosition,
        ),
      );
      let end = 0;
      for (const member of members)
        texts[member].states = data.subarray(
          end,
          (end += texts[member].length * config.width),
        ) as Float32Array;
      onProgress?.({
        type: 'progress',
        stage: 'Running the frozen layers',
        done: (done += members.length),
        total: texts.length,
        unit: 'texts',
      });
    }
  } finally {
    await program.dispose();
  }
}
