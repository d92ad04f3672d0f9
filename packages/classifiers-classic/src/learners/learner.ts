import type { NamedArrays } from '@covtinet/core';
import type { LearnerSettings } from '../settings.js';
import type { SparseRows } from '../sparse-rows.js';

export interface Problem {
  rows: SparseRows;
  /** For each row, the numbers of its labels. */
  targets: readonly (readonly number[])[];
  /** The rows to learn from. */
  members: number[];
  classes: number;
  multiLabel: boolean;
  settings: LearnerSettings;
  /** Call this now and then. It reports progress, lets other work in, and throws if the job is stopped. */
  pause(done: number, total?: number): Promise<void>;
}

export interface Learner {
  fit(problem: Problem): Promise<NamedArrays>;
  /** Makes a function that gives a row's scores, which rise with each label's log-probability or log-odds. */
  open(
    arrays: NamedArrays,
    shape: { width: number; classes: number; multiLabel: boolean },
  ): (rows: SparseRows, row: number) => Float64Array;
}
