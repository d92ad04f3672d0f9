// An encoder whose lower layers read each text once. Their states are kept for the upper layers, which can then be tuned
// and run again in a small part of the time.
import type { RunControl } from '@covtinet/core';
import type { Backend } from '@covtinet/tensor/graph';
import { hiddenStates } from '../encoder/encoder.js';
import { givenStates, type Tokens } from '../encoder/tokens.js';
import { layerMeans } from './open-encoder.js';
import { fromPacked, type PackedEncoder } from './packed-encoder.js';
import { isWorthLanes, vectorProgram } from './vector-program.js';

/** [texts, layers, width], from an encoder that has the same lower layers. */
export type ReadUpper = (packed: PackedEncoder) => Promise<Float32Array>;

/** Gives each text its `states` after `freeze` layers. `layers` ascend, and lie on both sides of that. */
export async function readLowerLayers(
  lower: PackedEncoder,
  texts: readonly Tokens[],
  { freeze, layers, backend }: { freeze: number; layers: readonly number[]; backend: Backend },
  { signal, onProgress }: RunControl,
): Promise<ReadUpper> {
  async function read(
    packed: PackedEncoder,
    stage: string,
    build: Parameters<typeof vectorProgram>[2],
  ): Promise<Float32Array> {
    const program = await vectorProgram(fromPacked(packed), backend, build, { lanes: isWorthLanes(texts) });
    return program.run(texts, { signal, onProgress, stage }).finally(program.dispose);
  }
  const below = layers.filter((layer) => layer <= freeze);
  const above = layers.slice(below.length);
  const lowerMeans = await read(lower, 'Encoding, lower layers', (scope, plan) => {
    const states = hiddenStates(scope, plan);
    return { vectors: layerMeans(plan, states, below), states: states[freeze] };
  });
  return async (packed) => {
    const upperMeans = await read(packed, 'Encoding, upper layers', (scope, plan) => {
      const states = hiddenStates(scope, { ...plan, freeze }, givenStates(plan.config));
      return { vectors: layerMeans(plan, states, above) };
    });
    const means = new Float32Array(lowerMeans.length + upperMeans.length);
    let end = 0;
    for (const text of texts.keys()) {
      for (const part of [lowerMeans, upperMeans]) {
        const size = part.length / texts.length;
        means.set(part.subarray(text * size, (text + 1) * size), end);
        end += size;
      }
    }
    return means;
  };
}
