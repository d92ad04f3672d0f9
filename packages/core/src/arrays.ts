export type NumberArray = Float32Array | Int32Array | Uint16Array | Uint8Array;

/** A row-major array with its shape. A `Uint16Array` holds the bits of half-precision floats. */
export interface ShapedArray<Data extends NumberArray = NumberArray> {
  shape: readonly number[];
  data: Data;
}

export type NamedArrays<Data extends NumberArray = NumberArray> = Record<string, ShapedArray<Data>>;

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, extent) => size * extent, 1);
}

/** `{ a }` → `{ 'prefix.a' }`, so that several sets of arrays can share a file. */
export function withPrefix<Value>(prefix: string, values: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]));
}

/** The inverse of `withPrefix`; other names are left out. */
export function underPrefix<Value>(prefix: string, values: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(values)
      .filter(([name]) => name.startsWith(`${prefix}.`))
      .map(([name, value]) => [name.slice(prefix.length + 1), value]),
  );
}

/** The array itself if threads can share it, or else a copy that they can. */
export function shareable<Data extends NumberArray>(data: Data): Data {
  if (data.buffer instanceof SharedArrayBuffer) return data;
  const Type = data.constructor as new (buffer: SharedArrayBuffer) => Data;
  const copy = new Type(new SharedArrayBuffer(data.byteLength));
  copy.set(data);
  return copy;
}

/** The first position of the largest value. */
export function indexOfLargest(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}
