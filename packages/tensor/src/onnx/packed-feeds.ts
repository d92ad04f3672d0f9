// The leaves of many runs, packed into three arrays so that a loop in the graph can take them one run at a time.
// A run is one row of a table: its own numbers, then the start, the end and the shape of each leaf.
import ort from 'onnxruntime-node';
import type { Tensor, Value } from '../tensor.js';
import type { GraphWriter } from './graph-writer.js';

/** Numbers at the start of a row, for the loop's own use. */
const HEAD = 2;

export class FeedPacker {
  readonly #parts = { float32: [] as Value['data'][], int32: [] as Value['data'][] };
  readonly #sizes = { float32: 0, int32: 0 };
  readonly #rows: number[][] = [];

  get rows(): number {
    return this.#rows.length;
  }

  get bytes(): number {
    return 4 * (this.#sizes.float32 + this.#sizes.int32);
  }

  add(head: [number, number], values: Value[]): void {
    const places = values.flatMap(({ data, shape }) => {
      const type = data instanceof Int32Array ? 'int32' : 'float32';
      this.#parts[type].push(data);
      return [this.#sizes[type], (this.#sizes[type] += data.length), ...shape];
    });
    this.#rows.push([...head, ...places]);
  }

  /** The inputs that `feedReader` declares, in its order. */
  finish(): ort.Tensor[] {
    const width = Math.max(...this.#rows.map((row) => row.length));
    const table = new BigInt64Array(this.#rows.length * width);
    this.#rows.forEach((row, index) => table.set(row.map(BigInt), index * width));
    const [floats, integers] = [new Float32Array(this.#sizes.float32), new Int32Array(this.#sizes.int32)];
    for (const [all, parts] of [
      [floats, this.#parts.float32],
      [integers, this.#parts.int32],
    ] as const)
      parts.reduce((start, part) => (all.set(part, start), start + part.length), 0);
    return [
      new ort.Tensor(table, [this.#rows.length, width]),
      new ort.Tensor(floats),
      new ort.Tensor(integers),
    ];
  }
}

export interface FeedReader {
  inputNames: string[];
  row(index: string): string;
  /** One of the numbers at the start of a row, as a scalar. */
  head(row: string, place: number): string;
  leaves(row: string, leaves: readonly Tensor[]): string[];
}

export function feedReader(graph: GraphWriter): FeedReader {
  const table = graph.input(['packedRows', 'packedWidth'], 'int64');
  const arrays = {
    float32: graph.input(['packedFloats'], 'float32'),
    int32: graph.input(['packedIntegers'], 'int32'),
  };
  const part = (row: string, start: number, length: number): string =>
    graph.operator('Slice', [row, graph.integers([start]), graph.integers([start + length])]);
  return {
    inputNames: [table, arrays.float32, arrays.int32],
    row: (index) => graph.operator('Gather', [table, index]),
    head: (row, place) => graph.operator('Squeeze', [part(row, place, 1), graph.integers([0])]),
    leaves(row, leaves) {
      let at = HEAD;
      return leaves.map(({ shape, dtype }) => {
        const flat = graph.operator('Slice', [arrays[dtype], part(row, at, 1), part(row, at + 1, 1)]);
        const extents = shape.every(Number.isInteger)
          ? graph.integers(shape)
          : part(row, at + 2, shape.length);
        at += 2 + shape.length;
        return graph.shaped(graph.operator('Reshape', [flat, extents], { allowzero: 1 }), shape);
      });
    },
  };
}
