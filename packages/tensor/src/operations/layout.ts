import {
  dimDifference,
  dimProduct,
  dimSum,
  requireShapes,
  sameShape,
  type Dim,
  type Shape,
} from '../shape.js';
import { axisOf, node, type Tensor } from '../tensor.js';

export function reshape(x: Tensor, shape: Shape): Tensor {
  if (sameShape(x.shape, shape)) return x;
  requireShapes(dimProduct(x.shape) === dimProduct(shape), 'reshape', x.shape, shape);
  return node({ type: 'reshape' }, [x], shape, (dy) => [reshape(dy, x.shape)]);
}

/** [..., width] → [rows, width] */
export function asRows(x: Tensor): Tensor {
  return reshape(x, [dimProduct(x.shape.slice(0, -1)), x.shape.at(-1)!]);
}

/** Axis `i` of the result is axis `order[i]` of `x`. */
export function transpose(x: Tensor, order: number[]): Tensor {
  const shape = order.map((axis) => x.shape[axis]);
  const inverse = order.map((_, axis) => order.indexOf(axis));
  return node({ type: 'transpose', order }, [x], shape, (dy) => [transpose(dy, inverse)]);
}

export function slice(x: Tensor, axis: number, start: Dim, length: Dim): Tensor {
  const whole = x.shape.at(axis)!;
  if (start === 0 && length === whole) return x;
  return node({ type: 'slice', axis: axisOf(x, axis), start }, [x], x.shape.with(axis, length), (dy) => [
    pad(dy, axis, start, dimDifference(whole, start, length)),
  ]);
}

/** Adds zeros `before` and `after` along `axis`. */
export function pad(x: Tensor, axis: number, before: Dim, after: Dim): Tensor {
  const length = x.shape.at(axis)!;
  const shape = x.shape.with(axis, dimSum([before, length, after]));
  return node({ type: 'pad', axis: axisOf(x, axis), start: before }, [x], shape, (dy) => [
    slice(dy, axis, before, length),
  ]);
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  if (parts.length === 1) return parts[0];
  const lengths = parts.map((part) => part.shape.at(axis)!);
  const shape = parts[0].shape.with(axis, dimSum(lengths));
  const fit = parts.every((part) => sameShape(part.shape.with(axis, 0), shape.with(axis, 0)));
  requireShapes(fit, 'concatenate', ...parts.map((part) => part.shape));
  return node({ type: 'concat', axis: axisOf(parts[0], axis) }, parts, shape, (dy) =>
    split(dy, axis, lengths),
  );
}

export function split(x: Tensor, axis: number, lengths: Shape): Tensor[] {
  return lengths.map((length, part) => slice(x, axis, dimSum(lengths.slice(0, part)), length));
}
