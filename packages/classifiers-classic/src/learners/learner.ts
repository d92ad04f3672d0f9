import type { Rows } from '@covtinet/classifiers-core';
import type { NamedArrays } from '@covtinet/core';
import type { LearnerSettings } from '../settings.js';
import type { SparseRows } from '../sparse-rows.js';

export interface Problem extends Omit<Rows, 'texts'> {
  rows: SparseRows;
  /** The rows to learn from. */
  members: number[];
  classes: number;
  multiLabel: boolean;
  settings: LearnerSettings;
  /** Call this now and then. It reports progress, and throws if the job is stopped. */
  report(done: number, total?: number): void;
}

export interface Shape {
  width: number;
  classes: number;
  multiLabel: boolean;
}

export interface Learner {
  fit(problem: Problem): NamedArrays;
  /** Makes a function that gives a row's scores, which rise with each label's log-probability or log-odds. */
  open(arrays: NamedArrays, shape: Shape): (rows: SparseRows, row: number) => Float64Array;
}
