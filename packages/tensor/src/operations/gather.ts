import type { Dim } from '../shape.js';
import { node, type RowGradient, type Tensor } from '../tensor.js';

/**
 * result[...i, :] = table[indices[...i], :]. The table has a gradient only if the host knows the indices:
 * they must be an input, a derived input or a constant.
 */
export function gather(table: Tensor, indices: Tensor): Tensor {
  return node({ type: 'gather' }, [table, indices], [...indices.shape, ...table.shape.slice(1)], (dy) => [
    { indices, values: dy },
  ]);
}

/** result[r, :] = the sum of all rows of `values`, in every part, whose index is r. */
export function segmentSum(parts: readonly RowGradient[], rows: Dim): Tensor {
  const [{ indices, values }] = parts;
  return node(
    { type: 'segmentSum' },
    [...parts.map((part) => part.values), ...parts.map((part) => part.indices)],
    [rows, ...values.shape.slice(indices.shape.length)],
    (dy) => parts.map((part) => gather(dy, part.indices)),
  );
}
