import { Random } from '@covtinet/core';
import { workerData } from 'piscina';
import { BlockOrder, type Range } from './block-order.js';
import { readAt } from './file-ranges.js';
import { BLOCK_TOKENS, KERNEL, type Job, type Kernel } from './negative-sampling-job.js';
import { loadRowKernel } from './row-store.js';

const job = workerData as Job;
const { store, margin } = job;
const kernel = loadRowKernel<Kernel>(KERNEL, store, job.globals);
const capacity = BLOCK_TOKENS + 2 * margin;
const workSpace = store.areas.workSpaces + Atomics.add(job.started, 0, 1) * job.workSpaceBytes;
const tokens = new Int32Array(store.memory.buffer, kernel.prepare(workSpace, capacity), capacity);
const order = new BlockOrder(job.blocks, job.seed);

export function initialize({ from, to }: Range): void {
  kernel.initialize(from, to, new Random(job.seed, 'rows').uint32());
}

/** The rate falls linearly to zero over all steps. */
export function train({ from, to }: Range): void {
  const seed = new Random(job.seed, 'steps').uint32();
  for (let step = from; step < to; step++) {
    const first = order.at(step) * BLOCK_TOKENS;
    const start = Math.max(0, first - margin);
    const count = Math.min(job.length, first + BLOCK_TOKENS + margin) - start;
    readAt(job.file, tokens.subarray(0, count), 4 * start);
    const rate = job.learningRate * (1 - step / (job.blocks * job.epochs));
    kernel.train(tokens.byteOffset, count, first - start, first - start + BLOCK_TOKENS, rate, seed, step);
  }
}

export function finish({ from, to }: Range): boolean {
  return kernel.finish(from, to) !== 0;
}
