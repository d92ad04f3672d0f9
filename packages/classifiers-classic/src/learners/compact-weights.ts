// A linear model's weights in 8 bits, column by column:
//   weight[column, plane] = bases[plane] + code · STEPS[steps[column]]
// Where most were pruned, only the others are kept: a column's entries run from `starts[column]`, and each one's `gaps`
// says how many planes it lies after the one before.
import { InputError, type NamedArrays } from '@covtinet/core';

/** Steps rise by a quarter of an octave, from 2⁻⁴⁰. */
const STEPS_AN_OCTAVE = 4;
const LOWEST_OCTAVE = -40;

export const STEPS = Float32Array.from(
  { length: 256 },
  (_, at) => 2 ** (at / STEPS_AN_OCTAVE + LOWEST_OCTAVE),
);

/** The place in `STEPS` of the finest step that is no less than `least`. */
export const stepFor = (least: number): number =>
  Math.min(255, Math.max(0, Math.ceil(STEPS_AN_OCTAVE * (Math.log2(least) - LOWEST_OCTAVE))));

export interface CompactWeights {
  biases: Float32Array;
  bases: Float32Array;
  /** Adds `value` times a column's weights, without the bases, to the planes' totals, which begin at `first`. */
  addColumn(column: number, value: number, totals: Float64Array, first: number): void;
}

export function openCompactWeights(arrays: NamedArrays, width: number, planes: number): CompactWeights {
  const {
    biases,
    bases,
    steps,
    codes: bytes,
    starts,
    gaps,
  } = Object.fromEntries(Object.entries(arrays).map(([name, { data }]) => [name, data]));
  const entriesFit = starts
    ? starts.length === width + 1 &&
      starts[0] === 0 &&
      starts.every((start, column) => start <= (starts[column + 1] ?? bytes?.length)) &&
      gaps?.length === bytes?.length
    : bytes?.length === width * planes;
  if (
    !(biases instanceof Float32Array && bases instanceof Float32Array) ||
    !(steps instanceof Uint8Array && bytes instanceof Uint8Array) ||
    !(biases.length === planes && bases.length === planes && steps.length === width && entriesFit)
  )
    throw new InputError('bad-model', "The model's weights are missing, or do not fit its features.");
  const codes = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);

  const addDense: CompactWeights['addColumn'] = (column, value, totals, first) => {
    const scale = value * STEPS[steps[column]];
    for (let plane = 0, at = column * planes; plane < planes; plane++)
      totals[first + plane] += scale * codes[at++];
  };
  const addSparse: CompactWeights['addColumn'] = (column, value, totals, first) => {
    const scale = value * STEPS[steps[column]];
    for (let at = starts[column], end = starts[column + 1], place = first; at < end; at++)
      totals[(place += gaps[at])] += scale * codes[at];
  };
  return { biases, bases, addColumn: starts ? addSparse : addDense };
}
