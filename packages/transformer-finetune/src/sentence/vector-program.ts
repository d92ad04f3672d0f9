import type { RunControl } from '@covtinet/core';
import { toFloats, widthOf, type Backend, type StoredWeights, type Tensor } from '@covtinet/tensor/graph';
import { Scope, tokenBatches } from '@covtinet/training/scoring';
import type { EncoderConfig } from '../encoder/config.js';
import type { EncoderPlan } from '../encoder/encoder.js';
import { packedFeeds, packedLayout } from '../encoder/token-layout.js';
import { collectVectors } from './frozen-encoder.js';

/** Enough to fill the products, and on a CPU few enough that a layer's states stay in the cache. */
const BATCH_TOKENS = { cpu: 512, cuda: 16_384, webgpu: 8192 };
/** A batch holds texts of like length, so attention needs no more. */
const GROUPS = 1;

export interface VectorProgram {
  /** From each text's token ids to [texts, size]. */
  run(ids: readonly Int32Array[], control?: RunControl): Promise<Float32Array>;
  dispose(): Promise<void>;
}

/** Compiles the graph that `build` makes of an encoder, which gives one vector a text. */
export async function vectorProgram(
  { config, weights }: { config: EncoderConfig; weights: StoredWeights },
  backend: Backend,
  build: (scope: Scope, plan: EncoderPlan) => Tensor,
): Promise<VectorProgram> {
  const vectors = build(new Scope(), { config, layout: packedLayout({ groups: GROUPS }) });
  const program = await backend.compile([vectors], config.family.hasOutliers ? toFloats(weights) : weights);
  return {
    run(ids, control = {}) {
      const compute = async (members: number[]): Promise<Float32Array | Int32Array> => {
        const batch = members.map((member) => ids[member]);
        return (await program.run(packedFeeds(batch, config.firstPosition, GROUPS)))[0].data;
      };
      return collectVectors(
        [...tokenBatches(ids, BATCH_TOKENS[backend.device])],
        widthOf(vectors),
        compute,
        control,
      );
    },
    dispose: program.dispose,
  };
}
