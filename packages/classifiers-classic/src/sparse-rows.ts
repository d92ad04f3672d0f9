/** A matrix by its non-zero entries, row after row. Row `r` is entries `starts[r]` up to `starts[r + 1]`. */
export interface SparseRows {
  count: number;
  width: number;
  starts: Int32Array;
  columns: Int32Array;
  values: Float32Array;
}

/** Builds `SparseRows`, entry by entry. */
export class RowWriter {
  columns = new Int32Array(1024);
  values = new Float32Array(1024);
  size = 0;
  readonly #starts = [0];

  push(column: number, value: number): void {
    if (this.size === this.columns.length) {
      const [columns, values] = [new Int32Array(2 * this.size), new Float32Array(2 * this.size)];
      columns.set(this.columns);
      values.set(this.values);
      [this.columns, this.values] = [columns, values];
    }
    this.columns[this.size] = column;
    this.values[this.size++] = value;
  }

  endRow(): void {
    this.#starts.push(this.size);
  }

  finish(width: number): SparseRows {
    const [columns, values] = [this.columns.subarray(0, this.size), this.values.subarray(0, this.size)];
    return { count: this.#starts.length - 1, width, starts: Int32Array.from(this.#starts), columns, values };
  }
}
