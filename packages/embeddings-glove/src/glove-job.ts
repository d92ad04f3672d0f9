import type { RowStore } from '@covtinet/embeddings-core/training';

/** Two 32-bit words, then either their count as a double, or log X and f(X) as floats. */
export const RECORD_BYTES = 16;
/** Records in one call of the kernel. Calls are short because V8 never optimises one that is running. */
export const BLOCK_RECORDS = 4096;

export interface CountingJob {
  corpusFile: number;
  window: number;
  xMax: number;
  alpha: number;
  seed: number;
  /** The slots of each thread's hash table: a power of two. */
  slots: number;
  /** Pairs are dealt by hash into this many parts, so that each part fits a table. */
  parts: number;
  /** Holds the runs of partial counts. */
  runsFile: number;
  /** Holds the finished records, in random order. */
  recordsFile: number;
  /** The records given out so far in those two files. */
  used: BigInt64Array;
}

/** One emptying of a table into `runsFile`. Part p is the records from `start + edges[p]` to the next edge. */
export interface Run {
  start: number;
  edges: Int32Array;
}

export interface GloveJob extends CountingJob {
  store: RowStore<'words', 'workSpaces'>;
  dim: number;
  learningRate: number;
  workSpaceBytes: number;
  /** Counts the threads that have taken a work space. */
  started: Int32Array;
}

/** The floats in a word's row: see assembly/glove.shared.ts. */
export const rowWidth = (dim: number): number => 8 * Math.ceil(dim / 4) + 8;
