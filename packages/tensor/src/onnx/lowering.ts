import type { Operation, Tensor } from '../tensor.js';
import type { GraphWriter } from './graph-writer.js';

/** Leaves, and operations that are first rewritten into others. */
type Elsewhere = 'input' | 'parameter' | 'parameterRows' | 'derived' | 'placeholder' | 'segmentSum';
export type Lowered = Exclude<Operation['type'], Elsewhere>;

export type Lowering<Type extends Lowered> = (
  graph: GraphWriter,
  inputs: string[],
  operation: Operation & { type: Type },
  tensor: Tensor,
) => string;
