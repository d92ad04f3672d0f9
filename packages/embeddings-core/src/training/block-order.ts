import { Random } from '@covtinet/core';

/** The input of a task that `rangeTasks` made. */
export interface Range {
  from: number;
  to: number;
}

/** Visits every block of a file once an epoch, in a new random order each time. */
export class BlockOrder {
  readonly #order: Uint32Array;
  readonly #seed: number;
  #epoch = -1;

  constructor(blocks: number, seed: number) {
    this.#order = new Uint32Array(blocks);
    this.#seed = seed;
  }

  /** The block of a step. Steps are numbered through all epochs. */
  at(step: number): number {
    const order = this.#order;
    const epoch = Math.floor(step / order.length);
    if (epoch !== this.#epoch) {
      for (let block = 0; block < order.length; block++) order[block] = block;
      new Random(this.#seed, 'blocks', epoch).shuffle(order);
      this.#epoch = epoch;
    }
    return order[step % order.length];
  }
}
