import { InputError, Random, sizeOf } from '@covtinet/core';
import { eightBitMatrix, widen, type StoredWeights } from './eight-bits.js';
import { requireShapes, sameShape, termsOf } from './shape.js';
import { widthOf, type Feeds, type RunContext, type Tensor, type Value } from './tensor.js';

/** Gives each leaf its value for one run, checking every shape. Leaves come after those they need. */
export function bindLeaves(
  leaves: readonly Tensor[],
  feeds: Feeds,
  weights: StoredWeights,
  seed = '',
): RunContext {
  const values = new Map<Tensor, Value>();
  const extents = new Map<string, number>();
  const context: RunContext = {
    valueOf: (leaf) => (leaf.operation.type === 'constant' ? leaf.operation.value : values.get(leaf)!),
    extent: (dim) =>
      termsOf(dim).reduce(
        (total, { coefficient, names }) =>
          total + coefficient * sizeOf(names.map((name) => extents.get(name)!)),
        0,
      ),
    random: (site) => new Random(seed, site),
  };

  const bind = (leaf: Tensor, value: Value): void => {
    values.set(leaf, value);
    leaf.shape.forEach((dim, axis) => {
      if (typeof dim === 'string' && !extents.has(dim)) extents.set(dim, value.shape[axis]);
    });
  };
  // Inputs first, since they name the extents.
  for (const leaf of leaves) {
    if (leaf.operation.type !== 'input') continue;
    const value = feeds[leaf.operation.name];
    if (!value) throw new TypeError(`The input "${leaf.operation.name}" was not fed.`);
    bind(leaf, value);
    const expected = leaf.shape.map(context.extent);
    requireShapes(
      sameShape(value.shape, expected),
      `feed "${leaf.operation.name}" with`,
      value.shape,
      expected,
    );
  }
  for (const leaf of leaves) {
    const { operation } = leaf;
    if (operation.type === 'derived') bind(leaf, operation.compute(context));
    if (operation.type === 'parameter') values.set(leaf, weightFor(leaf, operation.name, weights));
    if (operation.type === 'parameterRows')
      values.set(leaf, readRows(leaf, operation.name, weights, context.valueOf(leaf.inputs[0]).data));
  }
  return context;
}

export function weightFor(leaf: Tensor, name: string, weights: StoredWeights): Value {
  const matrix = eightBitMatrix(weights, name);
  const weight = matrix ? widen(matrix) : weights[name];
  const expected = leaf.operation.type === 'parameterRows' ? [weight?.shape[0], leaf.shape[1]] : leaf.shape;
  if (!(weight?.data instanceof Float32Array) || !sameShape(weight.shape, expected)) {
    throw new InputError(
      'bad-model',
      `The weight "${name}" is missing, or does not fit the model's settings.`,
    );
  }
  return weight as Value;
}

function readRows(leaf: Tensor, name: string, weights: StoredWeights, rows: ArrayLike<number>): Value {
  const width = widthOf(leaf);
  const stored = eightBitMatrix(weights, name);
  const matrix = stored?.shape[1] === width ? stored : undefined;
  const table = matrix?.codes ?? weightFor(leaf, name, weights).data;
  const data = new Float32Array(rows.length * width);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (row < 0) continue;
    data.set(table.subarray(row * width, (row + 1) * width), index * width);
    if (matrix) for (let at = index * width; at < (index + 1) * width; at++) data[at] *= matrix.scales[row];
  }
  return { data, shape: [rows.length, width] };
}
