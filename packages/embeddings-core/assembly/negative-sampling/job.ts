// The settings of a job, and one thread's work space.
import { ERRORS_BYTES, GROUP_BYTES, GROUP_SIZE } from '../lib/logistic';
import { ENTRY_BYTES } from '../lib/row-lists';

// The host sets these. negative-sampling.ts says what each holds.
/* eslint-disable prefer-const */
export let dim: u32 = 0;
export let window: i32 = 0;
export let negative: u32 = 0;
export let cbow: bool = false;
export let freshNoise: bool = false;
export let words: u32 = 0;
export let longestList: u32 = 0;
export let inputs: usize = 0;
export let outputs: usize = 0;
export let listStarts: usize = 0;
export let lists: usize = 0;
export let shares: usize = 0;
export let keepBelow: usize = 0;
export let noise: usize = 0;
/* eslint-enable prefer-const */

/** Inputs that are scored before any is updated, so that their sigmoids overlap in the pipeline. */
export const BATCH: usize = 4;
/**
 * Unless `freshNoise`, each centre word draws one new noise word, which then serves `negative` centres, this many apart. Every
 * negative still follows the noise distribution, and all but the new one are already in the cache.
 */
export const NOISE_STRIDE: u32 = 16;

export let bytes: usize = 0;
// This thread's work space.
export let line: usize = 0; // The words of the line that subsampling kept.
export let vectors: usize = 0; // For each of them in the window, a list entry: its vector, and how many rows it has.
export let ring: usize = 0; // For each word in the window, its vector now and as it entered.
export let context: usize = 0;
export let pieces: usize = 0;
export let group: usize = 0;
export let groupWords: usize = 0;
export let drawn: usize = 0; // A ring of the latest noise words.
export let errors: usize = 0;
export let spares: usize = 0;
export let zeros: usize = 0;
export let hidden: usize = 0;
export let change: usize = 0;
let free: usize = 0;

function take(size: usize): usize {
  const start = free;
  free += (size + 63) & ~63;
  return start;
}

/** Lays out the work space from `start`, for blocks of up to `tokens`, and returns its end. */
export function prepare(start: usize, tokens: u32): usize {
  bytes = ((dim + 3) & ~3) * 4;
  free = start;
  line = take(tokens * 4);
  vectors = take(tokens * ENTRY_BYTES);
  ring = take((2 * window + 1) * 2 * bytes);
  context = take((2 * window + 1) * ENTRY_BYTES);
  pieces = take(longestList * ENTRY_BYTES);
  group = take(GROUP_BYTES);
  groupWords = take(GROUP_SIZE * 4);
  drawn = take(negative * NOISE_STRIDE * 4);
  errors = take(BATCH * ERRORS_BYTES);
  spares = take(GROUP_SIZE * bytes);
  zeros = take(bytes);
  hidden = take(bytes);
  change = take(bytes);
  return free;
}
