import type { NamedArrays } from '@covtinet/core';
import { openCompactWeights, STEPS } from './learners/compact-weights.js';
import type { Shape } from './learners/learner.js';
import { floatPlanes, planeLabels } from './learners/linear.js';

/**
 * A linear model as plain arrays, for an export: scores = biases + Σ value · (bases + table[column]). The `table` is
 * [columns, planes]: floats, or signed bytes with a factor a row in `table.scales`.
 */
export function linearTable(arrays: NamedArrays, shape: Shape): NamedArrays {
  const { width } = shape;
  const planes = planeLabels(shape).length;
  const list = (data: Float32Array): NamedArrays[string] => ({ shape: [data.length], data });
  if (!arrays.codes) {
    const { data } = floatPlanes(arrays, shape);
    const weightOf = (column: number, plane: number): number => data[plane * (width + 1) + column];
    const table = new Float32Array(width * planes).map((_, at) =>
      weightOf(Math.floor(at / planes), at % planes),
    );
    return {
      table: { shape: [width, planes], data: table },
      biases: list(new Float32Array(planes).map((_, plane) => weightOf(width, plane))),
      bases: list(new Float32Array(planes)),
    };
  }
  const { biases, bases, addColumn } = openCompactWeights(arrays, width, planes);
  const scales = Float32Array.from(arrays.steps.data, (step) => STEPS[step]);
  const codes = new Uint8Array(width * planes);
  const row = new Float64Array(planes);
  for (let column = 0; column < width; column++) {
    addColumn(column, 1 / scales[column], row.fill(0), 0);
    for (let plane = 0; plane < planes; plane++) codes[column * planes + plane] = Math.round(row[plane]);
  }
  return {
    table: { shape: [width, planes], data: codes },
    'table.scales': list(scales),
    biases: list(biases),
    bases: list(bases),
  };
}
