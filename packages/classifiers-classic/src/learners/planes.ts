import { InputError, type NamedArrays } from '@covtinet/core';
import { loadKernel, wasmMemory } from '@covtinet/core/kernel';
import type { SparseRows } from '../sparse-rows.js';
import planesKernel from '../../dist/planes.wasm.js';

interface Kernel {
  configure(weights: number, stride: number, columns: number, values: number): void;
  dot(count: number): void;
  add(count: number): void;
}

/** The floats of a SIMD vector and of a cache line. */
const [VECTOR, LINE] = [4, 16];
const roundUp = (count: number, unit: number): number => unit * Math.ceil(count / unit);

/** Hyperplanes that start at zero and learn together, one row at a time. */
export class Planes {
  /** One for each plane: `score` fills it, and `add` reads it. */
  readonly numbers: Float32Array;
  readonly #kernel: Kernel;
  readonly #lanes: number;
  /** The latest row's entries, then a 1 for the bias. */
  readonly #columns: Int32Array;
  readonly #values: Float32Array;
  #entries = 0;
  /** [width + 1, lanes] */
  readonly #weights: Float32Array;

  constructor(
    private readonly rows: SparseRows,
    count: number,
  ) {
    const { starts, width } = rows;
    const lanes = (this.#lanes = roundUp(count, count > 2 * VECTOR ? LINE : VECTOR));
    const longest = 1 + starts.reduce((most, end, row) => Math.max(most, end - (starts[row - 1] ?? 0)), 0);
    const first = roundUp(lanes + 2 * longest, LINE);
    const bytes = 4 * (first + (width + 1) * lanes);
    if (bytes >= 2 ** 32)
      throw new InputError(
        'too-large',
        `The weights of ${width} features for ${count} labels take over 4 GiB.`,
        {
          remedy: 'Use fewer features, as with words alone in `features`, and `wordNgrams` 1.',
        },
      );
    const memory = wasmMemory(bytes);
    this.numbers = new Float32Array(memory.buffer, 0, count);
    this.#columns = new Int32Array(memory.buffer, 4 * lanes, longest);
    this.#values = new Float32Array(memory.buffer, 4 * (lanes + longest), longest);
    this.#weights = new Float32Array(memory.buffer, 4 * first, (width + 1) * lanes);
    this.#kernel = loadKernel(planesKernel, memory);
    this.#kernel.configure(4 * first, 4 * lanes, this.#columns.byteOffset, this.#values.byteOffset);
  }

  score(row: number): void {
    const { starts, columns, values, width } = this.rows;
    const length = starts[row + 1] - starts[row];
    this.#columns.set(columns.subarray(starts[row], starts[row + 1]));
    this.#values.set(values.subarray(starts[row], starts[row + 1]));
    this.#columns[length] = width;
    this.#values[length] = 1;
    this.#kernel.dot((this.#entries = length + 1));
  }

  /** Each plane += its number · the row that was last scored. */
  add(): void {
    this.#kernel.add(this.#entries);
  }

  /** As `openPlanes` takes them. */
  stored(): NamedArrays {
    const [count, size, lanes, weights] = [
      this.numbers.length,
      this.rows.width + 1,
      this.#lanes,
      this.#weights,
    ];
    const data = new Float32Array(count * size);
    for (let column = 0; column < size; column++)
      for (let plane = 0; plane < count; plane++)
        data[plane * size + column] = weights[column * lanes + plane];
    return { planes: { shape: [count, size], data } };
  }
}
