import { inOrder, type Operation, type RunContext, type Tensor } from '../tensor.js';
import { kernelsOf, type Computed, type Held, type Kernel, type Tf } from './kernels.js';

/** Computes a graph's outputs, which the caller then owns. The leaves that `given` supplies are only borrowed. */
export type Interpret = (given: (leaf: Tensor) => Held, extent: RunContext['extent']) => Held[];

export const isLeaf = ({ operation: { type } }: Tensor): boolean =>
  ['input', 'parameter', 'parameterRows', 'derived', 'constant', 'placeholder'].includes(type);

/** Runs one node at a time, and frees each value after its last use. */
export function interpreter(tf: Tf, outputs: readonly Tensor[]): Interpret {
  const kernels = kernelsOf(tf);
  const order = inOrder(outputs, (tensor) => (isLeaf(tensor) ? [] : tensor.inputs)).filter(
    (tensor) => !isLeaf(tensor),
  );
  const lastUse = new Map(order.flatMap((tensor) => tensor.inputs.map((input) => [input, tensor] as const)));
  for (const output of outputs) lastUse.delete(output);
  const scans = new Map(
    order.flatMap(({ operation }) =>
      operation.type === 'scan' ? [[operation, scanner(tf, operation)] as const] : [],
    ),
  );

  return (given, extent) => {
    const values = new Map<Tensor, Held[]>();
    const valuesOf = (tensor: Tensor): Held[] => values.get(tensor) ?? [given(tensor)];
    const compute = ({ operation, inputs, shape }: Tensor): Held[] => {
      const held = inputs.flatMap(valuesOf);
      if (operation.type === 'scan') return scans.get(operation)!(held, given, extent);
      if (operation.type === 'scanOutput') return [tf.clone(held[operation.index])];
      const kernel = kernels[operation.type as Computed] as Kernel<Computed>;
      return [kernel(held, operation as Parameters<typeof kernel>[1], { shape: shape.map(extent), extent })];
    };
    return tf.tidy(() => {
      for (const tensor of order) {
        // A kernel may hand back one of its inputs, so each result is a handle of its own.
        values.set(
          tensor,
          tf.tidy(() => compute(tensor).map((value) => tf.clone(value))),
        );
        for (const input of tensor.inputs) if (lastUse.get(input) === tensor) tf.dispose(values.get(input));
      }
      return outputs.map((output) => tf.clone(valuesOf(output)[0]));
    });
  };
}

function scanner(
  tf: Tf,
  { body, reverse }: Operation & { type: 'scan' },
): (inputs: Held[], ...run: Parameters<Interpret>) => Held[] {
  const step = interpreter(tf, [...body.next, ...body.outputs]);
  const standIns = [...body.states, ...body.slices, ...body.shared];
  return (inputs, given, extent) => {
    let states = inputs.slice(0, body.states.length);
    const sequences = inputs
      .slice(states.length, states.length + body.slices.length)
      .map((x) => tf.unstack(x));
    const shared = inputs.slice(states.length + sequences.length);
    const stacks = body.outputs.map((): Held[] => []);
    const times = [...sequences[0].keys()];
    for (const time of reverse ? times.reverse() : times) {
      const own = [...states, ...sequences.map((slices) => slices[time]), ...shared];
      const results = step((leaf) => own[standIns.indexOf(leaf)] ?? given(leaf), extent);
      states = results.splice(0, states.length);
      results.forEach((result, index) => (stacks[index][time] = result));
    }
    return stacks.map((slices) => tf.stack(slices));
  };
}
