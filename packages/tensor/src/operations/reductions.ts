import { broadcastShapes, requireShapes, sameShape, type Dim, type Shape } from '../shape.js';
import { axisOf, node, type Tensor } from '../tensor.js';
import { reshape } from './layout.js';

/** Sums over `axes` (all by default), which stay with extent 1. */
export function sum(x: Tensor, axes: readonly number[] = [...x.shape.keys()]): Tensor {
  if (axes.length === 0) return x;
  const summed = axes.map((axis) => axisOf(x, axis));
  const shape = x.shape.map((dim, axis) => (summed.includes(axis) ? 1 : dim));
  return node({ type: 'sum', axes: summed }, [x], shape, (dy) => [broadcast(dy, x.shape)]);
}

export function broadcast(x: Tensor, shape: Shape): Tensor {
  requireShapes(sameShape(broadcastShapes(x.shape, shape), shape), 'broadcast', x.shape, shape);
  return node({ type: 'broadcast' }, [x], shape, (dy) => [sumTo(dy, x.shape)]);
}

/** The reverse of broadcasting `shape` to the shape of `x`. */
export function sumTo(x: Tensor, shape: Shape): Tensor {
  const added = x.shape.length - shape.length;
  const axes = [...x.shape.keys()].filter((axis) => x.shape[axis] !== (shape[axis - added] ?? 1));
  return reshape(sum(x, axes), shape);
}

/** The first position of the largest value along `axis`, which stays with extent 1. */
export function argMax(x: Tensor, axis: number): Tensor {
  return node({ type: 'argMax', axis: axisOf(x, axis) }, [x], x.shape.with(axis, 1), undefined, 'int32');
}

/** The largest value along `axis`, which stays with extent 1. */
export function max(x: Tensor, axis: number): Tensor {
  return node({ type: 'max', axis: axisOf(x, axis) }, [x], x.shape.with(axis, 1), (dy) => [
    place(dy, argMax(x, axis), axis, x.shape.at(axis)!),
  ]);
}

/** Zeros of `length` along `axis`, with each of `values` at its position. For gradients; it has none itself. */
export function place(values: Tensor, positions: Tensor, axis: number, length: Dim): Tensor {
  const fit = values.shape.at(axis) === 1 && sameShape(values.shape, positions.shape);
  requireShapes(fit, 'place', values.shape, positions.shape);
  return node(
    { type: 'place', axis: axisOf(values, axis) },
    [values, positions],
    values.shape.with(axis, length),
  );
}
