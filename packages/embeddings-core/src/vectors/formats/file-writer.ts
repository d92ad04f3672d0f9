import type { FileHandle } from 'node:fs/promises';
import { InputError, type RunControl } from '@covtinet/core';
import { openKernel, type Kernels } from '../kernels.js';

const BLOCK_BYTES = 2 ** 20;
/** Blocks that are filled and written in turn, so that the two overlap. */
const BLOCKS = 4;
/** " -0.0000123456789", with room to spare. */
const NUMBER_BYTES = 20;
export const MAX_WORD_BYTES = 2 ** 16;
/** A shorter run of zeros is cheaper to write than to leave as a hole in the file. */
const HOLE_BYTES = 2 ** 15;

/** Takes the bytes of a vector file a row at a time. Call `flush` between rows whenever it is `full`. */
export class FileWriter {
  readonly #kernel: Kernels['files'];
  readonly #bytes: Buffer;
  readonly #row: Float32Array;
  readonly #starts: number[];
  readonly #pending: Promise<void>[] = [];
  #block = 0;
  #at: number;
  #position = 0;
  #hole = 0;

  constructor(
    readonly handle: FileHandle,
    readonly dim: number,
    readonly control: RunControl,
  ) {
    const stride = BLOCK_BYTES + HOLE_BYTES + MAX_WORD_BYTES + NUMBER_BYTES * (dim + 8);
    const { kernel, buffer, at } = openKernel('files', { row: 4 * dim, blocks: BLOCKS * stride });
    this.#kernel = kernel;
    this.#bytes = Buffer.from(buffer);
    this.#row = new Float32Array(buffer, at.row, dim);
    this.#starts = Array.from({ length: BLOCKS }, (_, block) => at.blocks + block * stride);
    this.#at = at.blocks;
  }

  get full(): boolean {
    return this.#hole > 0 || this.#at - this.#starts[this.#block] >= BLOCK_BYTES;
  }

  text(text: string): void {
    this.#at += this.#bytes.write(text, this.#at);
  }

  byte(value: number): void {
    this.#bytes[this.#at++] = value;
  }

  int32(value: number): void {
    this.#at = this.#bytes.writeInt32LE(value, this.#at);
  }

  int64(value: number): void {
    this.#at = this.#bytes.writeBigInt64LE(BigInt(Math.round(value)), this.#at);
  }

  float64(value: number): void {
    this.#at = this.#bytes.writeDoubleLE(value, this.#at);
  }

  floats(row: Float32Array): void {
    this.#stage(row);
    this.#at += 4 * this.dim;
  }

  /** Each number as text, after a space. */
  decimals(row: Float32Array): void {
    this.#stage(row);
    this.#at = this.#kernel.printNumbers(this.#row.byteOffset, this.dim, this.#at);
  }

  /** Check `full` straight after this. */
  zeroRows(count: number): void {
    const length = 4 * this.dim * count;
    if (length >= HOLE_BYTES) this.#hole = length;
    else if (length > 0) this.#bytes.fill(0, this.#at, (this.#at += length));
  }

  async flush(): Promise<void> {
    const filled = this.#bytes.subarray(this.#starts[this.#block], this.#at);
    const writing = (this.#pending[this.#block] = this.#write(filled, this.#position));
    // A failure is thrown when the block's turn comes again, or by `finish`.
    writing.catch(() => undefined);
    this.#position += filled.length + this.#hole;
    this.#hole = 0;
    this.#block = (this.#block + 1) % BLOCKS;
    this.#at = this.#starts[this.#block];
    await this.#pending[this.#block];
    this.control.signal?.throwIfAborted();
    this.control.onProgress?.({
      type: 'progress',
      stage: 'Writing vectors',
      done: this.#position,
      unit: 'bytes',
    });
  }

  async finish(): Promise<void> {
    await this.flush();
    await Promise.all(this.#pending);
    // Gives a hole at the very end its length.
    await this.handle.truncate(this.#position);
  }

  /** Puts the row's floats at the write position, and in the kernel's row. */
  #stage(row: Float32Array): void {
    this.#row.set(row);
    if (!this.#kernel.copyFinite(this.#row.byteOffset, this.#at, this.dim)) {
      throw new InputError('bad-data', 'A vector holds NaN or infinity, so nothing was written.', {
        remedy: 'Train again with a lower learning rate.',
      });
    }
  }

  async #write(bytes: Uint8Array, position: number): Promise<void> {
    for (let done = 0; done < bytes.length;) {
      done += (await this.handle.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
    }
  }
}
