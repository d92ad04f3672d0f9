// Skip-gram and CBOW with negative sampling, for word2vec and fastText. A word's input vector is the mean
// of its rows: one in word2vec, and one more for each n-gram in fastText. Each thread has its own instance.
import { ERRORS_BYTES, GROUP_BYTES, GROUP_SIZE, LABELS, RATES } from './lib/logistic';
import { score, toErrors, update } from './lib/logistic';
import { below, randomBits, seedRandom } from './lib/random';
import { addToRows, ENTRY_BYTES, sumRows } from './lib/row-lists';
import { addressOf, closeRow, isResident, isSane, openRow, randomize } from './lib/rows';
import { addScaled, sumLanes } from './lib/simd';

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
export let shares: usize = 0;
export let keepBelow: usize = 0;
export let noise: usize = 0;
/* eslint-enable prefer-const */

/** Inputs that are scored before any is updated, so that their sigmoids overlap in the pipeline. */
const BATCH: usize = 4;
/**
 * Each centre word draws one new noise word, which then serves `negative` centres, this many apart. Every
 * negative still follows the noise distribution, and all but the new one are already in the cache.
 */
const NOISE_STRIDE: u32 = 16;

let bytes: usize = 0;
// This thread's work space.
let line: usize = 0; // The words of the line that subsampling kept.
let vectors: usize = 0; // For each of them in the window, a list entry: its vector, and how many rows it has.
let ring: usize = 0; // For each word in the window, its vector now and as it entered.
let context: usize = 0;
let pieces: usize = 0;
let group: usize = 0;
let groupWords: usize = 0;
let drawn: usize = 0; // A ring of the latest noise words.
let newest: u32 = 0;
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
  drawn = take(negative * NOISE_STRIDE * 4);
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
  newest = 0;
  for (let draw: u32 = 0; draw < negative * NOISE_STRIDE; draw++) drawNoise();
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
    drawNoise();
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
function drawNoise(): void {
  const bits = randomBits();
  const column = below(bits, words);
  const word = select(column, load<u32>(noise + column * 8, 4), u32(bits) <= load<u32>(noise + column * 8));
  newest = newest + 1 == negative * NOISE_STRIDE ? 0 : newest + 1;
  store<u32>(drawn + newest * 4, word);
}

/** The centre's negative number `k`, from 1 to `negative`. */
function noiseWord(k: u32): u32 {
  const place = newest + k * NOISE_STRIDE;
  return load<u32>(drawn + min(place, place - negative * NOISE_STRIDE) * 4);
}

/** Fills the group with the next outputs, of which number 0 is `word` and the rest are negatives. */
function openGroup(word: u32, done: u32, rate: f32): void {
  for (let k: u32 = 0; k < GROUP_SIZE; k++) {
    const isWord = done + k == 0;
    const output = isWord || done + k > negative ? word : noiseWord(done + k);
    const isUsed = isWord || output != word;
    store<u32>(groupWords + k * 4, isUsed ? output : -1);
    const address = isResident(outputs, output) ? addressOf(outputs, output) : borrow(output, k);
    store<usize>(group + k * 4, isUsed ? address : zeros);
    store<f32>(group + k * 4, isUsed ? rate : 0, RATES);
    store<f32>(group + k * 4, f32(isWord), LABELS);
  }
}

/** Copies in an output row that lives outside this memory, once however often the group has it. */
function borrow(output: u32, place: u32): usize {
  for (let k: u32 = 0; k < place; k++) {
    if (load<u32>(groupWords + k * 4) == output) return load<usize>(group + k * 4);
  }
  return openRow(outputs, output, spares + place * bytes);
}

function closeGroup(): void {
  if (isResident(outputs, words - 1)) return;
  for (let k: u32 = 0; k < GROUP_SIZE; k++) {
    const output = load<i32>(groupWords + k * 4);
    if (output >= 0) closeRow(outputs, output, load<usize>(group + k * 4));
  }
}

/** Works out a word's vector as it enters the window. That mean is trained in place of the word's rows. */
function enter(position: i32): void {
  const word = load<u32>(line + position * 4);
  const list = listOf(word);
  const rows = (listOf(word + 1) - list) / 4;
  const entry = vectors + position * ENTRY_BYTES;
  store<f32>(entry, f32(rows), 4);
  if (rows == 1 && isResident(inputs, load<u32>(list))) {
    store<usize>(entry, addressOf(inputs, load<u32>(list)));
    return;
  }
  const slot = ring + (position % (2 * window + 1)) * 2 * bytes;
  store<usize>(entry, slot);
  average(slot, word, listResident(word), bytes);
  for (let at = slot; at < slot + bytes; at += 16) v128.store(at + bytes, v128.load(at));
}

/**
 * Passes the change of a word's vector on to its rows. In a run of like words, each makes the same correction
 * to the same rows, and the sum overshoots. So if the rows have moved, the change is measured from there.
 */
function leave(position: i32): void {
  const slot = load<usize>(vectors + position * ENTRY_BYTES);
  if (slot < ring || slot >= context) return;
  const word = load<u32>(line + position * 4);
  const before = slot + bytes;
  const end = listResident(word);
  average(hidden, word, end, 16);
  if (hasDrifted(before, hidden, slot)) average(before, word, end, bytes);
  const share = v128.load32_splat(shares + word * 4);
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(slot + at, f32x4.mul(share, f32x4.sub(v128.load(slot + at), v128.load(before + at))));
  }
  addToRows(slot, pieces, end, bytes);
  if (isWhole(word, end)) return;
  for (let item = listOf(word); item < listOf(word + 1); item += 4) {
    const row = load<u32>(item);
    if (isResident(inputs, row)) continue;
    addScaled(openRow(inputs, row, spares), slot, 1, bytes);
    closeRow(inputs, row, spares);
  }
}

/** Whether the rows' mean has moved over half as far as the trained vector, judged by four columns. */
function hasDrifted(before: usize, now: usize, trained: usize): bool {
  const drift = f32x4.sub(v128.load(now), v128.load(before));
  const step = f32x4.sub(v128.load(trained), v128.load(before));
  const squares = sumLanes(f32x4.mul(drift, drift), f32x4.mul(step, step), drift, drift);
  return f32(4) * f32x4.extract_lane(squares, 0) > f32x4.extract_lane(squares, 1);
}

function listOf(word: u32): usize {
  return lists + load<u32>(listStarts + word * 4) * 4;
}

/** Whether `pieces`, up to `end`, has all of the word's rows. */
function isWhole(word: u32, end: usize): bool {
  return (end - pieces) / ENTRY_BYTES == (listOf(word + 1) - listOf(word)) / 4;
}

function weightOf(word: u32): f32 {
  return f32(4) / f32(listOf(word + 1) - listOf(word));
}

/** Lists in `pieces` those of a word's rows that are in this memory, and returns the list's end. */
function listResident(word: u32): usize {
  const weight = weightOf(word);
  const listEnd = listOf(word + 1);
  let end = pieces;
  for (let item = listOf(word); item < listEnd; item += 4) {
    const row = load<u32>(item);
    store<usize>(end, addressOf(inputs, row));
    store<f32>(end, weight, 4);
    end += isResident(inputs, row) ? ENTRY_BYTES : 0;
  }
  return end;
}

/** Writes the first `length` bytes of the mean of a word's rows, given the `end` from `listResident`. */
function average(to: usize, word: u32, end: usize, length: usize): void {
  sumRows(to, pieces, end, length);
  if (isWhole(word, end)) return;
  for (let item = listOf(word); item < listOf(word + 1); item += 4) {
    const row = load<u32>(item);
    if (!isResident(inputs, row)) addScaled(to, openRow(inputs, row, spares), weightOf(word), length);
  }
}
