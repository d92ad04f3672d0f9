import type { Program } from '../backend.js';
import { bindLeaves } from '../bind-leaves.js';
import type { StoredWeights } from '../eight-bits.js';
import type { Tensor, Weights } from '../tensor.js';
import { emit } from './emit.js';
import { fromOrt, type Place, type Sessions } from './ort-sessions.js';

/** The `fixed` weights are compiled in. Each run reads the `changing` ones where they lie. */
export async function onnxProgram(
  { openSession, toOrt }: Sessions,
  outputs: readonly Tensor[],
  { fixed, changing, int8 }: { fixed: StoredWeights; changing?: Weights; int8?: boolean },
  place: Place,
): Promise<Program> {
  const { leaves, ...emitted } = emit(outputs, { fixed, int8, device: place.device });
  const weights = { ...fixed, ...changing };
  const session = await openSession(emitted, place);
  return {
    async run(feeds, seed) {
      const { valueOf } = bindLeaves(leaves, feeds, weights, seed);
      return (await session.run(leaves.map((leaf) => toOrt(valueOf(leaf))))).map(fromOrt);
    },
    dispose: session.dispose,
  };
}
