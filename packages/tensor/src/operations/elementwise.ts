import { broadcastShapes } from '../shape.js';
import { node, type Tensor } from '../tensor.js';
import { constant } from './leaves.js';
import { sumTo } from './reductions.js';

type Binary = 'add' | 'subtract' | 'multiply' | 'divide';

function binary(
  type: Binary,
  a: Tensor,
  operand: Tensor | number,
  backward: (dy: Tensor, b: Tensor, y: Tensor) => [Tensor, Tensor],
): Tensor {
  const b =
    typeof operand === 'number'
      ? constant(a.dtype === 'int32' ? Int32Array.of(operand) : Float32Array.of(operand), [])
      : operand;
  return node({ type }, [a, b], broadcastShapes(a.shape, b.shape), (dy, y) => {
    const [da, db] = backward(dy, b, y);
    return [sumTo(da, a.shape), sumTo(db, b.shape)];
  });
}

export function add(a: Tensor, b: Tensor | number): Tensor {
  return binary('add', a, b, (dy) => [dy, dy]);
}

export function subtract(a: Tensor, b: Tensor | number): Tensor {
  return binary('subtract', a, b, (dy) => [dy, multiply(dy, -1)]);
}

export function multiply(a: Tensor, b: Tensor | number): Tensor {
  return binary('multiply', a, b, (dy, b) => [multiply(dy, b), multiply(dy, a)]);
}

export function divide(a: Tensor, b: Tensor | number): Tensor {
  return binary('divide', a, b, (dy, b, y) => [divide(dy, b), multiply(divide(multiply(dy, y), b), -1)]);
}

export function addAll(terms: readonly Tensor[]): Tensor {
  return terms.reduce((total, term) => add(total, term));
}

export function exp(x: Tensor): Tensor {
  return node({ type: 'exp' }, [x], x.shape, (dy, y) => [multiply(dy, y)]);
}

export function log(x: Tensor): Tensor {
  return node({ type: 'log' }, [x], x.shape, (dy) => [divide(dy, x)]);
}

export function sqrt(x: Tensor): Tensor {
  return node({ type: 'sqrt' }, [x], x.shape, (dy, y) => [divide(dy, multiply(y, 2))]);
}
