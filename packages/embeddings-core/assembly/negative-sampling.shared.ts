// Skip-gram and CBOW with negative sampling, for word2vec and fastText. A word's input vector is the mean
// of its rows: one in word2vec, and one more for each n-gram in fastText. Each thread has its own instance.
import { ERRORS_BYTES, GROUP_BYTES, GROUP_SIZE, LABELS, RATES } from './lib/logistic';
import { score, toErrors, update } from './lib/logistic';
import { below, randomBits, seedRandom } from './lib/random';
import { addToRows, ENTRY_BYTES, sumRows } from './lib/row-lists';
import { addressOf, closeRow, isResident, isSane, openRow, randomize } from './lib/rows';
import { addScaled } from './lib/simd';

// The host sets these. negative-sampling.ts says what each holds.
/* eslint-disable prefer-const */
export let dim: u32 = 0;
export let window: i32 = 0;
export let negative: u32 = 0;
export let cbow: bool = false;
export let words: u32 = 0;
export let longestList: u32 = 0;
export let inputs: usize = 0;
export let outputs: usize = 0;
export let listStarts: usize = 0;
export let lists: usize = 0;
export let keepBelow: usize = 0;
export let noise: usize = 0;
/* eslint-enable prefer-const */

/** Inputs that are scored before any is updated, so that their sigmoids overlap in the pipeline. */
const BATCH: usize = 4;

let bytes: usize = 0;
// This thread's work space.
let line: usize = 0; // The words of the line that subsampling kept.
let vectors: usize = 0; // For each of them in the window, a list entry: its vector, and how many rows it has.
let ring: usize = 0; // For each word in the window, its vector now and as it entered.
let context: usize = 0;
let pieces: usize = 0;
let group: usize = 0;
let groupWords: usize = 0;
let errors: usize = 0;
let spares: usize = 0;
let zeros: usize = 0;
let hidden: usize = 0;
let change: usize = 0;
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
  errors = take(BATCH * ERRORS_BYTES);
  spares = take(GROUP_SIZE * bytes);
  zeros = take(bytes);
  hidden = take(bytes);
  change = take(bytes);
  return free;
}

export function initialize(from: u32, to: u32, seed: u32): void {
  for (let row = from; row < to; row++) {
    randomize(openRow(inputs, row, spares), dim, f32(1) / f32(dim), seed, row);
    closeRow(inputs, row, spares);
  }
}

/** Whether these input rows came through training without diverging. */
export function finish(from: u32, to: u32): bool {
  for (let row = from; row < to; row++) if (!isSane(openRow(inputs, row, spares), bytes)) return false;
  return true;
}

/**
 * Trains on the tokens numbered `from` up to `to`, of the `count` at `tokens`; the others only fill
 * windows. A negative token ends a line.
 */
export function train(tokens: usize, count: i32, from: i32, to: i32, rate: f32, seed: u32, step: u32): void {
  seedRandom(seed, step);
  // prettier-ignore
  let length = 0, first = 0, last = 0;
  for (let index = 0; index <= count; index++) {
    const word = index < count ? load<i32>(tokens + index * 4) : -1;
    if (word < 0) {
      if (length > 1 && first < last) trainLine(length, first, last, rate);
      length = first = last = 0;
      continue;
    }
    store<i32>(line + length * 4, word);
    length += i32(u32(randomBits() >> 32) <= load<u32>(keepBelow + word * 4));
    if (index < from) first = length;
    if (index < to) last = length;
  }
}

function trainLine(length: i32, first: i32, last: i32, rate: f32): void {
  let left = max(0, first - window);
  let entered = left;
  for (let centre = first; centre < last; centre++) {
    while (entered < min(length, centre + window + 1)) enter(entered++);
    const reach = 1 + i32(below(randomBits(), window));
    let end = context;
    for (let other = max(0, centre - reach); other < min(length, centre + reach + 1); other++) {
      store<u64>(end, load<u64>(vectors + other * ENTRY_BYTES));
      end += other == centre ? 0 : ENTRY_BYTES;
    }
    const word = load<u32>(line + centre * 4);
    if (cbow) learnFromMean(word, end, rate);
    else learnFromEach(word, end, rate);
    if (centre - window >= left) leave(left++);
  }
  while (left < entered) leave(left++);
}

/** Skip-gram: each context word predicts `word`, against negatives that the whole window shares. */
function learnFromEach(word: u32, end: usize, rate: f32): void {
  for (let done: u32 = 0; done <= negative; done += GROUP_SIZE) {
    openGroup(word, done, rate);
    for (let batch = context; batch < end; batch += BATCH * ENTRY_BYTES) {
      const size = min(BATCH, (end - batch) / ENTRY_BYTES);
      for (let k: usize = 0; k < size; k++) {
        score(load<usize>(batch + k * ENTRY_BYTES), group, errors + k * ERRORS_BYTES, bytes);
      }
      toErrors(errors, errors + size * ERRORS_BYTES, group);
      for (let k: usize = 0; k < size; k++) {
        const input = load<usize>(batch + k * ENTRY_BYTES);
        update(input, input, group, errors + k * ERRORS_BYTES, bytes);
      }
    }
    closeGroup();
  }
}

/** CBOW: the mean of all the context's rows predicts `word`, and each row gets the whole gradient. */
function learnFromMean(word: u32, end: usize, rate: f32): void {
  let rows: f32 = 0;
  for (let entry = context; entry < end; entry += ENTRY_BYTES) rows += load<f32>(entry, 4);
  for (let entry = context; entry < end; entry += ENTRY_BYTES) {
    store<f32>(entry, load<f32>(entry, 4) / rows, 4);
  }
  sumRows(hidden, context, end, bytes);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(change + at, f32x4.splat(0));
  for (let done: u32 = 0; done <= negative; done += GROUP_SIZE) {
    openGroup(word, done, rate);
    score(hidden, group, errors, bytes);
    toErrors(errors, errors + ERRORS_BYTES, group);
    update(hidden, change, group, errors, bytes);
    closeGroup();
  }
  addToRows(change, context, end, bytes);
}

/** Walker's alias method: a uniform column, then that word or its alias. */
function drawNoise(): u32 {
  const bits = randomBits();
  const column = below(bits, words);
  return select(column, load<u32>(noise + column * 8, 4), u32(bits) <= load<u32>(noise + column * 8));
}

/** Fills the group with the next outputs, of which number 0 is `word` and the rest are negatives. */
function openGroup(word: u32, done: u32, rate: f32): void {
  for (let k: u32 = 0; k < GROUP_SIZE; k++) {
    const isWord = done + k == 0;
    const output = isWord || done + k > negative ? word : drawNoise();
    const isUsed = isWord || output != word;
    store<u32>(groupWords + k * 4, isUsed ? output : -1);
    store<usize>(group + k * 4, isUsed ? inline.always(openRow(outputs, output, spares + k * bytes)) : zeros);
    store<f32>(group + k * 4, isUsed ? rate : 0, RATES);
    store<f32>(group + k * 4, f32(isWord), LABELS);
  }
}

function closeGroup(): void {
  if (isResident(outputs, words - 1)) return;
  for (let k: u32 = 0; k < GROUP_SIZE; k++) {
    const output = load<i32>(groupWords + k * 4);
    if (output >= 0) closeRow(outputs, output, spares + k * bytes);
  }
}

function slotOf(position: i32): usize {
  return ring + (position % (2 * window + 1)) * 2 * bytes;
}

/**
 * Works out a word's vector as it enters the window. Adding Δ to each of its rows adds Δ to their mean,
 * so the mean is trained in their place, and `leave` passes the sum of its changes on to them.
 */
function enter(position: i32): void {
  const word = load<u32>(line + position * 4);
  const list = lists + load<u32>(listStarts + word * 4) * 4;
  const listEnd = lists + load<u32>(listStarts + word * 4, 4) * 4;
  const rows = f32((listEnd - list) / 4);
  const entry = vectors + position * ENTRY_BYTES;
  store<f32>(entry, rows, 4);
  if (rows == 1 && isResident(inputs, load<u32>(list))) {
    store<usize>(entry, addressOf(inputs, load<u32>(list)));
    return;
  }
  const slot = slotOf(position);
  store<usize>(entry, slot);
  const end = listResident(list, listEnd);
  sumRows(slot, pieces, end, bytes);
  if ((end - pieces) / ENTRY_BYTES < (listEnd - list) / 4) {
    for (let item = list; item < listEnd; item += 4) {
      const row = load<u32>(item);
      if (!isResident(inputs, row)) addScaled(slot, openRow(inputs, row, spares), f32(1) / rows, bytes);
    }
  }
  for (let at = slot; at < slot + bytes; at += 16) v128.store(at + bytes, v128.load(at));
}

function leave(position: i32): void {
  const slot = load<usize>(vectors + position * ENTRY_BYTES);
  if (slot < ring || slot >= context) return;
  const word = load<u32>(line + position * 4);
  const list = lists + load<u32>(listStarts + word * 4) * 4;
  const listEnd = lists + load<u32>(listStarts + word * 4, 4) * 4;
  addScaled(slot, slot + bytes, -1, bytes);
  const end = listResident(list, listEnd);
  addToRows(slot, pieces, end, bytes);
  if ((end - pieces) / ENTRY_BYTES == (listEnd - list) / 4) return;
  for (let item = list; item < listEnd; item += 4) {
    const row = load<u32>(item);
    if (isResident(inputs, row)) continue;
    addScaled(openRow(inputs, row, spares), slot, 1, bytes);
    closeRow(inputs, row, spares);
  }
}

/** Lists in `pieces` those of a word's rows that are in this memory, and returns the list's end. */
function listResident(list: usize, listEnd: usize): usize {
  const weight = f32(4) / f32(listEnd - list);
  let end = pieces;
  for (let item = list; item < listEnd; item += 4) {
    const row = load<u32>(item);
    store<usize>(end, addressOf(inputs, row));
    store<f32>(end, weight, 4);
    end += isResident(inputs, row) ? ENTRY_BYTES : 0;
  }
  return end;
}
