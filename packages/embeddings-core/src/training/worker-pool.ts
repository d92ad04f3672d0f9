import type { RunControl } from '@covtinet/core';
import { Piscina } from 'piscina';
import { explainSpillError } from './spill-file.js';

/** One call of a function that the worker file exports, and its share of the stage's work. */
export interface Task {
  name: string;
  input: unknown;
  work: number;
}

interface Stage<Result> {
  stage: string;
  unit: string;
  total: number;
  tasks: Iterable<Task>;
  onResult?: (result: Result) => void;
}

/** Runs every task of a stage. With one thread, they run in order. */
export type RunStage = <Result>(stage: Stage<Result>) => Promise<void>;

/** Starts `threads` workers on `file`, each with `job` as its `workerData`, and stops them after `work`. */
export async function withWorkers<Result>(
  file: URL,
  job: unknown,
  { threads, signal, onProgress }: RunControl & { threads: number },
  work: (run: RunStage) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const pool = new Piscina({
    filename: file.href,
    workerData: job,
    minThreads: threads,
    maxThreads: threads,
    recordTiming: false,
    // The kernels make little garbage.
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
    // The parent's flags, such as --input-type, may not be valid for a worker.
    execArgv: [],
  });
  // A worker that cannot start also fails its tasks, which is where that is reported.
  pool.on('error', () => undefined);
  let isOpen = true;
  const run: RunStage = async ({ stage, unit, total, tasks, onResult }) => {
    const queue = tasks[Symbol.iterator]();
    let done = 0;
    const drain = async (): Promise<void> => {
      for (let next = queue.next(); isOpen && !next.done; next = queue.next()) {
        signal?.throwIfAborted();
        const result = await pool.run(next.value.input, { name: next.value.name }).catch((error: unknown) => {
          throw explainSpillError(error);
        });
        onResult?.(result);
        onProgress?.({ type: 'progress', stage, done: Math.round((done += next.value.work)), total, unit });
      }
    };
    await Promise.all(Array.from({ length: threads }, drain));
    signal?.throwIfAborted();
  };
  try {
    return await work(run);
  } finally {
    isOpen = false;
    await pool.destroy();
  }
}

/** Cuts [0, count) into tasks whose input is `{from, to}`. Each item is `weight` units of work. */
export function* rangeTasks(name: string, count: number, size: number, weight = 1): Iterable<Task> {
  const step = Math.max(1, Math.floor(size));
  for (let from = 0; from < count; from += step) {
    const to = Math.min(count, from + step);
    yield { name, input: { from, to }, work: (to - from) * weight };
  }
}
