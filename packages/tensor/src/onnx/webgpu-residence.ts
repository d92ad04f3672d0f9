import type ort from 'onnxruntime-node';
import { bindLeaves } from '../bind-leaves.js';
import type { Residence } from '../device/resident-trainer.js';
import { isState } from '../device/step-graphs.js';
import { exclusively } from '../engine/gpu-lock.js';
import { nameOf } from '../tensor.js';
import { emit } from './emit.js';
import { GraphWriter } from './graph-writer.js';
import { fromOrt, openSession, toOrt, type Place } from './session.js';

/** A buffer can be filled or read only by running a model on it. This one gives back what it gets. */
function copyModel(): Parameters<typeof openSession>[0] {
  const graph = new GraphWriter();
  const name = graph.input(undefined, 'float32');
  return {
    ...graph.finish([{ value: graph.operator('Mul', [name, graph.scalar(1)]), dtype: 'float32' }]),
    inputNames: [name],
  };
}

/** Values stay in GPU buffers, which one run gives and the next takes. */
export async function webgpuResidence(place: Place): Promise<Residence<ort.Tensor>> {
  const [writer, reader] = [await openSession(copyModel(), place, 0), await openSession(copyModel(), place)];
  return {
    put: async (value) => (await writer.run([toOrt(value)]))[0],
    get: async (held) => fromOrt((await reader.run([held]))[0]),
    free: (held) => exclusively(() => held.forEach((buffer) => buffer.dispose())),
    async compile(outputs, fixed) {
      const { leaves, ...emitted } = emit(outputs, { fixed, device: place.device });
      const session = await openSession(emitted, place, 1);
      return {
        async run(feeds, state, seed) {
          const { valueOf } = bindLeaves(
            leaves.filter((leaf) => !isState(leaf)),
            feeds,
            fixed,
            seed,
          );
          const inputs = leaves.map((leaf) =>
            isState(leaf) ? state.get(nameOf(leaf))! : toOrt(valueOf(leaf)),
          );
          const [result, ...kept] = await session.run(inputs);
          return [fromOrt(result), ...kept];
        },
        dispose: session.dispose,
      };
    },
  };
}
