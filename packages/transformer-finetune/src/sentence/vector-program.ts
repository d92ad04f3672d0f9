import type { RunControl } from '@covtinet/core';
import {
  toFloats,
  widthOf,
  type Backend,
  type CompileOptions,
  type StoredWeights,
  type Tensor,
} from '@covtinet/tensor/graph';
import { Scope, tokenBatches } from '@covtinet/training/scoring';
import type { EncoderConfig } from '../encoder/config.js';
import type { EncoderPlan } from '../encoder/encoder.js';
import { packedLayout } from '../encoder/token-layout.js';
import { tokenFeeds, type Tokens } from '../encoder/tokens.js';
import { collectVectors } from './frozen-encoder.js';

/** Enough to fill the products, and on a CPU few enough that a layer's states stay in the cache. */
const BATCH_TOKENS = { cpu: 512, cuda: 16_384, webgpu: 8192 };
/** A batch holds texts of like length, so attention needs no more. */
const GROUPS = 1;
/** Fewer tokens are read before copies of the encoder have loaded. */
const TOKENS_FOR_LANES = 20_000;

export const isWorthLanes = (texts: readonly { length: number }[]): boolean =>
  texts.reduce((total, { length }) => total + length, 0) >= TOKENS_FOR_LANES;

export interface VectorProgram {
  /** [texts, size]. If the graph has `states`, each text is given its own. */
  run(texts: readonly Tokens[], control?: RunControl & { stage?: string }): Promise<Float32Array>;
  dispose(): Promise<void>;
}

/** Compiles the graph that `build` makes of an encoder: `vectors` is [texts, size], and `states` [tokens, width]. */
export async function vectorProgram(
  { config, weights }: { config: EncoderConfig; weights: StoredWeights },
  backend: Backend,
  build: (scope: Scope, plan: EncoderPlan) => { vectors: Tensor; states?: Tensor },
  { int8, lanes }: CompileOptions = {},
): Promise<VectorProgram> {
  const { vectors, states } = build(new Scope(), { config, layout: packedLayout({ groups: GROUPS }) });
  const { hasOutliers } = config.family;
  const program = await backend.compile(
    states ? [vectors, states] : [vectors],
    hasOutliers ? toFloats(weights) : weights,
    { int8: int8 && !hasOutliers, lanes },
  );
  async function compute(batch: Tokens[]): Promise<Float32Array | Int32Array> {
    const [found, rows] = await program.run(tokenFeeds(batch, config, GROUPS));
    let end = 0;
    for (const text of states ? batch : [])
      text.states = rows.data.subarray(end, (end += text.length * config.width)) as Float32Array;
    return found.data;
  }
  return {
    run: (texts, control) =>
      collectVectors(
        [...tokenBatches(texts, BATCH_TOKENS[backend.device])],
        widthOf(vectors),
        (members) => compute(members.map((member) => texts[member])),
        { ...control, lanes: program.lanes },
      ),
    dispose: program.dispose,
  };
}
