import type { RunControl } from '@covtinet/core';
import type { Backend, Weights } from '@covtinet/tensor';
import type { EncoderConfig } from '../encoder/config.js';
import { encode } from '../encoder/encoder.js';
import type { Tokens } from '../encoder/tokens.js';
import { isWorthLanes, vectorProgram } from '../sentence/vector-program.js';

interface FrozenLayers {
  config: EncoderConfig;
  freeze: number;
  weights: Weights;
  backend: Backend;
  int8?: boolean;
}

/** Runs the frozen layers once, and gives each text its `states`, so that no epoch has to run them. */
export async function cacheStates(
  texts: Tokens[],
  { freeze, backend, int8, ...encoder }: FrozenLayers,
  { signal, onProgress }: RunControl,
): Promise<void> {
  const program = await vectorProgram(
    encoder,
    backend,
    (scope, plan) => {
      const states = encode(scope, plan, { layers: freeze });
      return { vectors: plan.layout.firsts(states), states };
    },
    // Copies of float weights would take too much memory.
    { int8, lanes: int8 && isWorthLanes(texts) },
  );
  await program
    .run(texts, { signal, onProgress, stage: 'Running the frozen layers' })
    .finally(program.dispose);
}
