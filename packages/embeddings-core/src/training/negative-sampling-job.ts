import bytes from '../../dist/negative-sampling.wasm.js';
import type { RowStore } from './row-store.js';

export const KERNEL: Uint8Array = bytes;

/**
 * Tokens in one call of the kernel. Calls are short because V8 never optimises one that is running, and
 * shuffling blocks this small mixes a corpus that is sorted by topic.
 */
export const BLOCK_TOKENS = 1024;

/** The exports of assembly/negative-sampling.shared.ts. */
export interface Kernel {
  prepare(start: number, tokens: number): number;
  initialize(from: number, to: number, seed: number): void;
  train(at: number, count: number, from: number, to: number, rate: number, seed: number, step: number): void;
  finish(from: number, to: number): number;
}

export interface Job {
  store: RowStore<
    'inputs' | 'outputs',
    'listStarts' | 'lists' | 'shares' | 'keepBelow' | 'noise' | 'workSpaces'
  >;
  /** The kernel's exported globals. */
  globals: Record<string, number>;
  file: number;
  length: number;
  blocks: number;
  /** Tokens read on each side of a block, so that windows reach across its edges. */
  margin: number;
  epochs: number;
  learningRate: number;
  seed: number;
  workSpaceBytes: number;
  /** Counts the threads that have taken a work space. */
  started: Int32Array;
}
