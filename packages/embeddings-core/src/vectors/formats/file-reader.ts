import { isUtf8 } from 'node:buffer';
import { InputError, type RunControl } from '@covtinet/core';
import { openKernel, type Kernels } from '../kernels.js';
import type { ByteSource } from './byte-source.js';

export const MAX_DIM = 16_384;
/** Holds the longest row, and stays in the processor's cache. */
export const WINDOW_BYTES = 2 ** 20;

/** A window that slides over a vector file, inside the memory of the kernel that parses it. */
export class FileReader {
  readonly kernel: Kernels['files'];
  /** The kernel's memory. The unread bytes are those from `at` to `end`. */
  readonly bytes: Buffer;
  at: number;
  end: number;
  /** Whether `end` is the end of the file. */
  ended = false;
  /** Words that were not valid UTF-8. */
  brokenWords = 0;
  /** Where the kernel puts a parsed row. */
  readonly rowAddress: number;
  readonly #start: number;
  /** The file position of `end`. */
  #position = 0;

  constructor(
    readonly path: string,
    readonly source: ByteSource,
    readonly control: RunControl,
  ) {
    const { kernel, buffer, at } = openKernel('files', { row: 4 * MAX_DIM, window: WINDOW_BYTES });
    this.kernel = kernel;
    this.bytes = Buffer.from(buffer);
    this.rowAddress = at.row;
    this.#start = this.at = this.end = at.window;
  }

  /** The count of unread bytes, or infinity if the size is unknown. */
  get remaining(): number {
    return (this.source.size ?? Infinity) - this.#position + this.end - this.at;
  }

  /** The array at `rowAddress`. */
  rowView(dim: number): Float32Array {
    return new Float32Array(this.bytes.buffer, this.rowAddress, dim);
  }

  /** Keeps the unread bytes and fills the rest of the window. False if nothing was added. */
  async more(): Promise<boolean> {
    this.control.signal?.throwIfAborted();
    this.bytes.copyWithin(this.#start, this.at, this.end);
    this.end -= this.at - this.#start;
    this.at = this.#start;
    const [before, limit] = [this.end, this.#start + WINDOW_BYTES];
    while (this.end < limit && !this.ended) {
      const count = await this.source.read(this.bytes.subarray(this.end, limit), this.#position);
      this.end += count;
      this.#position += count;
      this.ended = count === 0;
    }
    // Stops the parser at a last line that has no line end.
    this.bytes[this.end] = 0;
    const [done, total] = [this.#position, this.source.size];
    this.control.onProgress?.({ type: 'progress', stage: 'Reading vectors', done, total, unit: 'bytes' });
    return this.end > before;
  }

  /** Makes sure that `count` bytes are in the window. */
  async need(count: number, what: string): Promise<void> {
    if (this.end - this.at < count) await this.more();
    if (this.end - this.at < count) throw this.damaged(`it ends inside ${what}`);
  }

  skip(count: number): void {
    const inWindow = Math.min(count, this.end - this.at);
    this.at += inWindow;
    this.#position += count - inWindow;
  }

  /** Bytes that are not UTF-8 become `\xNN`, as in gensim's fastText reader, so that such words stay distinct. */
  word(from: number, to: number): string {
    const word = this.bytes.toString('utf8', from, to);
    if (!word.includes('\ufffd') || isUtf8(this.bytes.subarray(from, to))) return word;
    this.brokenWords++;
    let escaped = '';
    for (let at = from; at < to;) {
      const length = [1, 2, 3, 4].find((n) => at + n <= to && isUtf8(this.bytes.subarray(at, at + n)));
      escaped += length ? this.bytes.toString('utf8', at, at + length) : `\\x${this.bytes[at].toString(16)}`;
      at += length ?? 1;
    }
    return escaped;
  }

  /** Refuses a header whose sizes cannot be true, or that the file is too short to hold. */
  checkHeader(count: number, dim: number, leastBytes: number): void {
    const claim = `its header claims ${count} vectors of ${dim} numbers`;
    if (count < 1 || count >= 2 ** 31 || dim < 1) throw this.damaged(claim);
    if (leastBytes > this.remaining) throw this.damaged(`${claim}, more than the file can hold`);
    if (dim > MAX_DIM) {
      const problem = `Vectors of ${dim} numbers are over the limit of ${MAX_DIM}.`;
      throw new InputError('too-large', problem, { file: this.path });
    }
  }

  damaged(detail: string, line?: number): InputError {
    return new InputError('bad-file', `This vector file is truncated or damaged: ${detail}.`, {
      file: this.path,
      line,
      remedy: 'Download or write it again.',
    });
  }
}
