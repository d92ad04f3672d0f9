/** The gradient of one weight. With `rows`, it is of those rows of a table alone. */
export interface Slope {
  data: Float32Array;
  rows?: ArrayLike<number>;
}

/** Adds the gradient of another pass to `total`, whose array it may reuse. */
export function addSlope(total: Slope | undefined, slope: Slope): Slope {
  if (!total) return slope;
  if (!total.rows || !slope.rows) {
    const [{ data }, more] = [total, slope.data];
    for (let index = 0; index < data.length; index++) data[index] += more[index];
    return total;
  }
  const width = slope.data.length / slope.rows.length;
  const rows = [...new Set([...Array.from(total.rows), ...Array.from(slope.rows)])];
  const placeOf = new Map(rows.map((row, place) => [row, place]));
  const data = new Float32Array(rows.length * width);
  for (const part of [total, slope]) {
    Array.from(part.rows!).forEach((row, index) => {
      const start = placeOf.get(row)! * width;
      for (let column = 0; column < width; column++)
        data[start + column] += part.data[index * width + column];
    });
  }
  return { data, rows };
}
