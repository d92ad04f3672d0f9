import { Random } from '@covtinet/core';
import {
  BlockOrder,
  loadRowKernel,
  readAt,
  workerData,
  type Range,
} from '@covtinet/embeddings-core/training/worker';
import { BLOCK_RECORDS, RECORD_BYTES, type GloveJob, type Run } from './glove-job.js';
import { finishedRecords, PairCounter } from './pair-counter.js';
import gloveKernel from '../dist/glove.wasm.js';

/** The exports of assembly/glove.shared.ts. */
interface Kernel {
  initialize(from: number, to: number, seed: number): void;
  train(records: number, count: number, rate: number): void;
  finish(from: number, to: number): number;
}

const job = workerData as GloveJob;
const { store } = job;
const workSpace = store.areas.workSpaces + Atomics.add(job.started, 0, 1) * job.workSpaceBytes;
const block = new Uint8Array(store.memory.buffer, workSpace, BLOCK_RECORDS * RECORD_BYTES);
const kernel = loadRowKernel<Kernel>(gloveKernel, store, {
  dim: job.dim,
  table: store.tables.words.address,
  spares: workSpace + block.length,
});
const counter = new PairCounter(job);
let order: BlockOrder | undefined;

export const count = (range: Range): Run[] => counter.count(range);

export const merge = (pieces: Float64Array): void => counter.merge(pieces);

export function initialize({ from, to }: Range): void {
  kernel.initialize(from, to, new Random(job.seed, 'rows').uint32());
}

export function train({ from, to }: Range): void {
  const records = finishedRecords(job);
  order ??= new BlockOrder(Math.ceil(records / BLOCK_RECORDS), job.seed);
  for (let step = from; step < to; step++) {
    const first = order.at(step) * BLOCK_RECORDS;
    const size = Math.min(BLOCK_RECORDS, records - first);
    readAt(job.recordsFile, block.subarray(0, size * RECORD_BYTES), first * RECORD_BYTES);
    kernel.train(workSpace, size, job.learningRate);
  }
}

export function finish({ from, to }: Range): boolean {
  return kernel.finish(from, to) !== 0;
}
