import type { Update } from './backend.js';
import { addAll } from './operations/elementwise.js';
import { segmentSum } from './operations/gather.js';
import { reshape } from './operations/layout.js';
import { constant } from './operations/leaves.js';
import { broadcast, sum } from './operations/reductions.js';
import { requireShapes, sameShape } from './shape.js';
import { inOrder, nameOf, node, type RowGradient, type Tensor } from './tensor.js';

const sourcesOf = (tensor: Tensor): readonly Tensor[] =>
  tensor.dtype === 'int32' ? [] : (tensor.sources ?? tensor.inputs);

const filled = (value: number, like: Tensor): Tensor =>
  broadcast(constant(Float32Array.of(value), []), like.shape);

/** The gradient of the sum of `loss` with respect to each of `targets`, as more graph. */
export function gradients(loss: Tensor, targets: readonly Tensor[]): Tensor[] {
  const order = inOrder([loss], sourcesOf);
  const affected = new Set(targets);
  for (const tensor of order)
    if (sourcesOf(tensor).some((source) => affected.has(source))) affected.add(tensor);

  const parts = new Map<Tensor, (Tensor | RowGradient)[]>([[loss, [filled(1, loss)]]]);
  const totals = new Map<Tensor, Tensor>();
  for (const tensor of order.reverse()) {
    if (!parts.has(tensor)) continue;
    const dy = total(parts.get(tensor)!, tensor);
    totals.set(tensor, dy);
    const sources = sourcesOf(tensor);
    if (!sources.some((source) => affected.has(source))) continue;
    if (!tensor.backward) throw new TypeError(`The operation ${tensor.operation.type} has no gradient.`);
    tensor.backward(dy, tensor).forEach((part, index) => {
      const source = sources[index];
      if (part && affected.has(source)) parts.set(source, [...(parts.get(source) ?? []), part]);
    });
  }
  // A gradient may need an input for its extents alone, so each one holds on to the inputs that name some.
  const named = order.filter(
    ({ operation, shape }) => operation.type === 'input' && shape.some((dim) => typeof dim === 'string'),
  );
  return targets.map((target) =>
    node({ type: 'identity' }, [totals.get(target) ?? filled(0, target), ...named], target.shape),
  );
}

/** All gathers from one table share a single segment sum. */
function total(parts: (Tensor | RowGradient)[], of: Tensor): Tensor {
  const rows = parts.filter((part) => 'indices' in part);
  const terms = parts.filter((part) => 'operation' in part);
  if (rows.length > 0) terms.push(segmentSum(rows, of.shape[0]));
  for (const { shape } of terms)
    requireShapes(sameShape(shape, of.shape), 'pair the gradient', shape, of.shape);
  return addAll(terms);
}

/** The weights that `loss` depends on. */
export function parametersOf(loss: Tensor): Tensor[] {
  return inOrder([loss], sourcesOf).filter(({ operation }) => operation.type.startsWith('parameter'));
}

export type Parameter = Tensor & {
  operation: { type: 'parameter'; decay: boolean } | { type: 'parameterRows' };
};

/** What a training pass computes: the summed loss, and its gradient for each of `weights` that it depends on. */
export function lossAndSlopes(
  loss: Tensor,
  weights: object,
): { parameters: Parameter[]; total: Tensor; slopes: Tensor[] } {
  const parameters = (parametersOf(loss) as Parameter[]).filter((leaf) => nameOf(leaf) in weights);
  if (new Set(parameters.map(nameOf)).size < parameters.length)
    throw new TypeError('A weight must enter a graph as one tensor.');
  return { parameters, total: reshape(sum(loss), []), slopes: gradients(loss, parameters) };
}

/** How an update applies to one weight. */
export function updateFor({ operation }: Parameter, update: Update): Update {
  if (operation.type === 'parameterRows') return { ...update, learningRate: update.rowLearningRate };
  return operation.decay ? update : { ...update, weightDecay: 0 };
}
