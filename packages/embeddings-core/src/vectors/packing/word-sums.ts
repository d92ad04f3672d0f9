import { openKernel, type Workspace } from '../kernels.js';
import { widthOf } from '../padding.js';

/** Composes many words in one pass over a model's rows, by adding each row to the words that use it. */
export class WordSums {
  readonly #width: number;
  readonly #work: Workspace<'rows', 'row' | 'sums'>;
  readonly #row: Float32Array;
  /** The words that use row `key` are `users[starts[key] … starts[key + 1])`. */
  readonly #starts: Int32Array;
  readonly #users: Int32Array;
  readonly #parts: Int32Array;

  /** `visitParts` names the rows, each below `keys`, whose mean is a word's vector. */
  constructor(
    { words, keys, dim }: { words: number; keys: number; dim: number },
    visitParts: (word: number, visit: (key: number) => void) => void,
  ) {
    this.#width = widthOf(dim);
    this.#work = openKernel('rows', { row: 4 * this.#width, sums: 4 * this.#width * words });
    this.#row = new Float32Array(this.#work.buffer, this.#work.at.row, dim);
    const starts = (this.#starts = new Int32Array(keys + 1));
    const parts = (this.#parts = new Int32Array(words));
    // A counting sort: each start begins at its range's end, and moves down as the range fills.
    for (let word = 0; word < words; word++) visitParts(word, (key) => starts[key]++);
    for (let key = 0; key < keys; key++) starts[key + 1] += starts[key];
    const users = (this.#users = new Int32Array(starts[keys]));
    for (let word = 0; word < words; word++) {
      visitParts(word, (key) => {
        users[--starts[key]] = word;
        parts[word]++;
      });
    }
  }

  uses(key: number): boolean {
    return this.#starts[key + 1] > this.#starts[key];
  }

  add(key: number, row: Float32Array): void {
    const { kernel, at } = this.#work;
    this.#row.set(row);
    for (let user = this.#starts[key]; user < this.#starts[key + 1]; user++) {
      kernel.add(at.sums + 4 * this.#width * this.#users[user], at.row, this.#width);
    }
  }

  /** The next call overwrites the result. */
  mean(word: number): Float32Array {
    const { kernel, at } = this.#work;
    kernel.scale(at.sums + 4 * this.#width * word, at.row, 1 / Math.max(1, this.#parts[word]), this.#width);
    return this.#row;
  }
}
