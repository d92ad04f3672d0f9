// What a trainer's worker file needs. It leaves out the readers and schemas, so that threads start fast.
export { workerData } from 'piscina';
export { BlockOrder } from './block-order.js';
export type { Range } from './block-order.js';
export { readAt, writeAt } from './file-ranges.js';
export { loadRowKernel } from './row-store.js';
