import { setTimeout } from 'node:timers/promises';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const KEY = '@covtinet/tensor gpu lock';

// Workers inherit the cell from the thread that starts them.
const cell = (getEnvironmentData(KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData(KEY, cell);

/** All of a process's WebGPU sessions record into one command queue, so its threads take turns. */
export async function exclusively<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  while (Atomics.compareExchange(cell, 0, 0, 1) !== 0) await setTimeout(1);
  try {
    return await work();
  } finally {
    Atomics.store(cell, 0, 0);
  }
}
