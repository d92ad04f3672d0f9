/** Finds a bucket among the ascending ids of those stored. Hashes spread evenly, so each range holds about one. */
export class BucketIndex {
  readonly #ids: Int32Array;
  readonly #shift: number;
  readonly #starts: Int32Array;

  constructor(ids: Int32Array, buckets: number) {
    const shift = Math.max(0, Math.floor(Math.log2(buckets / (ids.length + 1))));
    const starts = new Int32Array((buckets >>> shift) + 1).fill(ids.length);
    for (let position = ids.length - 1; position >= 0; position--) starts[ids[position] >>> shift] = position;
    this.#ids = ids;
    this.#shift = shift;
    this.#starts = starts;
  }

  /** The bucket's position among the ids, or -1. */
  positionOf(bucket: number): number {
    const ids = this.#ids;
    let position = this.#starts[bucket >>> this.#shift];
    while (position < ids.length && ids[position] < bucket) position++;
    return position < ids.length && ids[position] === bucket ? position : -1;
  }
}
