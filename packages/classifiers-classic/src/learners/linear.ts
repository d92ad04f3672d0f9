import { InputError } from '@covtinet/core';
import type { SparseRows } from '../sparse-rows.js';
import type { Learner, Problem } from './learner.js';

/** `weights` has one for each column, then the bias. */
function dot({ starts, columns, values, width }: SparseRows, row: number, weights: Float32Array): number {
  let total = weights[width];
  for (let at = starts[row], end = starts[row + 1]; at < end; at++)
    total += values[at] * weights[columns[at]];
  return total;
}

/** The labels that get a hyperplane. Of two that exclude each other, the first always scores 0. */
export function planeLabels({ classes, multiLabel }: Pick<Problem, 'classes' | 'multiLabel'>): number[] {
  return classes === 2 && !multiLabel ? [1] : [...Array(classes).keys()];
}

export const openPlanes: Learner['open'] = ({ planes }, shape) => {
  const [labels, size] = [planeLabels(shape), shape.width + 1];
  const data = planes?.data;
  if (!(data instanceof Float32Array) || data.length !== labels.length * size)
    throw new InputError('bad-model', "The model's weights are missing, or do not fit its features.");
  const weights = labels.map((_, index) => data.subarray(index * size, (index + 1) * size));
  return (rows, row) => {
    const scores = new Float64Array(shape.classes);
    labels.forEach((label, index) => (scores[label] = dot(rows, row, weights[index])));
    return scores;
  };
};

/** Of each row, with its 1 for the bias. */
export function squaredLengths({ count, starts, values }: SparseRows): Float64Array {
  const squares = new Float64Array(count).fill(1);
  for (let row = 0; row < count; row++)
    for (let at = starts[row]; at < starts[row + 1]; at++) squares[row] += values[at] * values[at];
  return squares;
}
