import type { Dim, Shape } from '../shape.js';
import { node, type Backward, type Dtype, type RunContext, type Tensor, type Value } from '../tensor.js';

/** A value that each run feeds. A name in `shape` takes its extent from the feed. */
export function input(name: string, shape: Shape, dtype: Dtype = 'float32'): Tensor {
  return node({ type: 'input', name }, [], shape, undefined, dtype);
}

/** A named weight. `decay` says whether weight decay applies to it. */
export function parameter(name: string, shape: readonly number[], { decay = true } = {}): Tensor {
  return node({ type: 'parameter', name, decay }, [], shape);
}

/**
 * Rows of a large weight table, which is read and updated at these rows alone. `rows` is an input of
 * distinct row numbers; a negative one reads zeros and learns nothing.
 */
export function parameterRows(name: string, width: number, rows: Tensor): Tensor {
  return {
    ...node({ type: 'parameterRows', name }, [rows], [rows.shape[0], width], undefined, 'float32'),
    sources: [],
  };
}

/** A value that the host computes before each run. `needs` lists the inputs that `compute` reads. */
export function derived(
  shape: Shape,
  dtype: Dtype,
  needs: readonly Tensor[],
  compute: (context: RunContext) => Value,
): Tensor {
  return { ...node({ type: 'derived', compute }, needs, shape, undefined, dtype), sources: [] };
}

export function constant(data: Float32Array | Int32Array, shape: readonly number[] = [data.length]): Tensor {
  const dtype = data instanceof Int32Array ? 'int32' : 'float32';
  return node({ type: 'constant', value: { data, shape } }, [], shape, undefined, dtype);
}

/** A large constant. On the CPU it is fed, so that graphs share one copy. */
export function sharedConstant(value: Value): Tensor {
  return node({ type: 'derived', compute: () => value, always: value }, [], value.shape);
}

/** 0, step, 2 · step, …, with `length` values. */
export function range(length: Dim, step: Dim = 1): Tensor {
  return node({ type: 'range', step }, [], [length], undefined, 'int32');
}

/** `value`, with its gradient flowing to `sources` by `backward` instead of by the way it was computed. */
export function withGradient(value: Tensor, sources: readonly Tensor[], backward: Backward): Tensor {
  return { ...node({ type: 'identity' }, [value], value.shape, backward), sources };
}
