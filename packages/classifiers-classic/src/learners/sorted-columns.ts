import type { SparseRows } from '../sparse-rows.js';

/** A matrix's entries by column, and within a column by rising value. An entry is known by its place here. */
export interface SortedColumns {
  starts: Int32Array;
  columns: Int32Array;
  rows: Int32Array;
  values: Float32Array;
  /** For each entry of the `SparseRows`, its place. */
  places: Int32Array;
}

export function sortColumns(matrix: SparseRows): SortedColumns {
  const { length } = matrix.columns;
  const starts = new Int32Array(matrix.width + 1);
  for (let at = 0; at < length; at++) starts[matrix.columns[at] + 1]++;
  for (let column = 0; column < matrix.width; column++) starts[column + 1] += starts[column];

  // A 64-bit key is an entry's value, with its bits arranged to sort as an integer, above the entry's number.
  const keys = new BigUint64Array(length);
  const [halves, bits, ends] = [
    new Int32Array(keys.buffer),
    new Int32Array(matrix.values.buffer, matrix.values.byteOffset, length),
    starts.slice(),
  ];
  const rowOf = new Int32Array(length);
  for (let row = 0; row < matrix.count; row++) rowOf.fill(row, matrix.starts[row], matrix.starts[row + 1]);
  for (let at = 0; at < length; at++) {
    const place = ends[matrix.columns[at]]++;
    halves[2 * place] = at;
    halves[2 * place + 1] = bits[at] ^ ((bits[at] >> 31) | (1 << 31));
  }
  for (let column = 0; column < matrix.width; column++)
    if (starts[column + 1] - starts[column] > 1) keys.subarray(starts[column], starts[column + 1]).sort();

  const [columns, rows, places] = [0, 1, 2].map(() => new Int32Array(length));
  const values = new Float32Array(length);
  for (let place = 0; place < length; place++) {
    const at = halves[2 * place];
    columns[place] = matrix.columns[at];
    rows[place] = rowOf[at];
    values[place] = matrix.values[at];
    places[at] = place;
  }
  return { starts, columns, rows, values, places };
}
