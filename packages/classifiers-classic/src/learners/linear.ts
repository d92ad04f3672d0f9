import { InputError, type NamedArrays, type ShapedArray } from '@covtinet/core';
import type { SparseRows } from '../sparse-rows.js';
import { openCompactWeights } from './compact-weights.js';
import type { Learner, Problem, Shape } from './learner.js';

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

/** [planes, columns + 1] in floats, with the biases last: what a learner gives, and what format 1 saved. */
export function floatPlanes({ planes }: NamedArrays, shape: Shape): ShapedArray<Float32Array> {
  const count = planeLabels(shape).length;
  const data = planes?.data;
  if (!(data instanceof Float32Array) || data.length !== count * (shape.width + 1))
    throw new InputError('bad-model', "The model's weights are missing, or do not fit its features.");
  return { shape: [count, shape.width + 1], data };
}

const openFloats: Learner['open'] = (arrays, shape) => {
  const labels = planeLabels(shape);
  const size = shape.width + 1;
  const { data } = floatPlanes(arrays, shape);
  const weights = labels.map((_, index) => data.subarray(index * size, (index + 1) * size));
  return (rows, row) => {
    const scores = new Float64Array(shape.classes);
    labels.forEach((label, index) => (scores[label] = dot(rows, row, weights[index])));
    return scores;
  };
};

const openCompact: Learner['open'] = (arrays, shape) => {
  const { length: planes, 0: first } = planeLabels(shape);
  const { biases, bases, addColumn } = openCompactWeights(arrays, shape.width, planes);
  return ({ starts, columns, values }, row) => {
    const scores = new Float64Array(shape.classes);
    let total = 0;
    for (let at = starts[row], end = starts[row + 1]; at < end; at++) {
      addColumn(columns[at], values[at], scores, first);
      total += values[at];
    }
    for (let plane = 0; plane < planes; plane++)
      scores[first + plane] += biases[plane] + total * bases[plane];
    return scores;
  };
};

export const openPlanes: Learner['open'] = (arrays, shape) =>
  (arrays.codes ? openCompact : openFloats)(arrays, shape);

/** Of each row, with its 1 for the bias. */
export function squaredLengths({ count, starts, values }: SparseRows): Float64Array {
  const squares = new Float64Array(count).fill(1);
  for (let row = 0; row < count; row++)
    for (let at = starts[row]; at < starts[row + 1]; at++) squares[row] += values[at] * values[at];
  return squares;
}
