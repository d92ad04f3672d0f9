import { InputError } from '@covtinet/core';
import { rangeTasks, type RunStage, type Task } from './worker-pool.js';

/** Multiply-adds in a task: some tens of milliseconds, so that progress shows and a stop is prompt. */
export const TASK_WORK = 6e8;
const FLOATS_PER_TASK = 4e6;

export interface EpochPlan {
  rows: number;
  dim: number;
  blocks: number;
  epochs: number;
  stepsPerTask: number;
  /** What an epoch goes through, and how many, for progress. */
  unit: string;
  items: number;
}

/** Has the workers `initialize` the rows, `train` on each block in each epoch, and `finish` the rows. */
export async function runEpochs(run: RunStage, plan: EpochPlan): Promise<void> {
  const { rows, dim, blocks, epochs, stepsPerTask, unit, items } = plan;
  const overRows = (name: string): Iterable<Task> => rangeTasks(name, rows, FLOATS_PER_TASK / dim);
  await run({ stage: 'Starting vectors', unit: 'rows', total: rows, tasks: overRows('initialize') });
  const tasks = rangeTasks('train', blocks * epochs, stepsPerTask, items / blocks);
  await run({ stage: 'Training vectors', unit, total: items * epochs, tasks });
  await run<boolean>({
    stage: 'Checking vectors',
    unit: 'rows',
    total: rows,
    tasks: overRows('finish'),
    onResult(isSane) {
      if (isSane) return;
      throw new InputError('diverged', 'Training diverged: the vectors grew without bound.', {
        remedy: 'Lower `learningRate`.',
      });
    },
  });
}
