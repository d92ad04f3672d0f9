// Large arrays that serve one stage of a job. The collector does not run while the main thread only waits
// for workers, so such arrays would otherwise still take memory beside the vectors.

type Scratch = Int32Array | Uint16Array | Float64Array;

interface ScratchType<List> {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): List;
}

/** A zeroed array whose memory `release` can give back. */
export function scratchArray<List extends Scratch>(Type: ScratchType<List>, length: number): List {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  return new Type(new ArrayBuffer(bytes, { maxByteLength: bytes }), 0, length);
}

export function release(...arrays: Scratch[]): void {
  for (const { buffer } of arrays) (buffer as ArrayBuffer).resize(0);
}

/** A scratch array itself if it has room for `length` items. If not, a longer copy, and it is released. */
export function withRoom<List extends Scratch>(array: List, length: number): List {
  if (length <= array.length) return array;
  const larger = scratchArray(array.constructor as ScratchType<List>, Math.max(length, 2 * array.length));
  larger.set(array);
  release(array);
  return larger;
}
