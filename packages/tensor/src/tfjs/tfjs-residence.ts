import { bindLeaves, weightFor } from '../bind-leaves.js';
import type { Residence } from '../device/resident-trainer.js';
import { lstm } from '../operations/lstm.js';
import { inOrder, nameOf, swapNodes, type Tensor, type Value } from '../tensor.js';
import { interpreter, isLeaf } from './interpreter.js';
import type { Held, Tf } from './kernels.js';

/** tfjs has no LSTM kernel, so prediction takes the loop that training uses. */
function asLoop(tensor: Tensor): Tensor {
  if (tensor.operation.type !== 'lstm') return tensor;
  const [x, mask, input, recurrent, bias] = tensor.inputs;
  return lstm(x, mask, { input, recurrent, bias }, { reverse: tensor.operation.reverse });
}

export function tfjsResidence(tf: Tf): Residence<Held> {
  // tfjs sends an array only when it is first used, and takes none in shared memory.
  const put = ({ data, shape }: Value): Held => tf.tensor(data.slice(), [...shape]);
  const get = (held: Held): Value => ({ data: held.dataSync() as Value['data'], shape: held.shape });
  return {
    put: async (value) => put(value),
    get: async (held) => get(held),
    free: (held) => tf.dispose(held),
    async compile(given, fixed) {
      const outputs = swapNodes(given, asLoop);
      const interpret = interpreter(tf, outputs);
      const fed = inOrder(outputs).filter(
        (leaf) => isLeaf(leaf) && !['parameter', 'constant'].includes(leaf.operation.type),
      );
      const kept = new Map<Tensor | string, Held>();
      const keep = (key: Tensor | string, value: () => Value): Held =>
        kept.getOrInsertComputed(key, () => tf.keep(put(value())));
      return {
        async run(feeds, state, seed) {
          const { valueOf, extent } = bindLeaves(fed, feeds, fixed, seed);
          const [first, ...rest] = tf.tidy(() => {
            const sent = new Map(fed.map((leaf) => [leaf, put(valueOf(leaf))]));
            const weight = (leaf: Tensor, name = nameOf(leaf)): Held =>
              state.get(name) ?? keep(name, () => weightFor(leaf, name, fixed));
            return interpret(
              (leaf) =>
                sent.get(leaf) ??
                (leaf.operation.type === 'parameter' ? weight(leaf) : keep(leaf, () => valueOf(leaf))),
              extent,
            );
          });
          const result = get(first);
          first.dispose();
          return [result, ...rest];
        },
        dispose: async () => tf.dispose([...kept.values()]),
      };
    },
  };
}
