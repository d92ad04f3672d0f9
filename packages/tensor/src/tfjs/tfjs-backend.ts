import { createRequire } from 'node:module';
import util from 'node:util';
import type { Backend } from '../backend.js';
import { ResidentTrainer } from '../device/resident-trainer.js';
import { toFloats } from '../eight-bits.js';
import type { Tf } from './kernels.js';
import { tfjsResidence } from './tfjs-residence.js';

function loadTfjs(): Tf {
  // Node 23 removed these, and tfjs 4.22 still calls them.
  const old = util as unknown as Record<string, (value: unknown) => boolean>;
  old.isNullOrUndefined ??= (value) => value === null || value === undefined;
  old.isArray ??= Array.isArray;
  return createRequire(import.meta.url)('@tensorflow/tfjs-node-gpu');
}

export async function tfjsBackend({
  device,
  threads,
}: Pick<Backend, 'device' | 'threads'>): Promise<Backend> {
  const tf = loadTfjs();
  const found = (tf.backend() as { isUsingGpuDevice?: boolean }).isUsingGpuDevice ? 'cuda' : 'cpu';
  if (found !== device)
    throw new Error(
      found === 'cpu' ? 'TensorFlow found no GPU' : 'TensorFlow already runs on the GPU in this process',
    );
  const residence = tfjsResidence(tf);
  return {
    name: 'tfjs',
    device,
    threads,
    async compile(outputs, fixed = {}) {
      const program = await residence.compile(outputs, toFloats(fixed));
      return {
        async run(feeds, seed) {
          const [first, ...held] = await program.run(feeds, new Map(), seed);
          const rest = await Promise.all(held.map(residence.get));
          await residence.free(held);
          return [first, ...rest];
        },
        dispose: program.dispose,
      };
    },
    train: (state, fixed = {}) => new ResidentTrainer(residence, state, fixed),
  };
}
