// Skip-gram and CBOW with negative sampling, for word2vec and fastText. A word's input vector is the mean
// of its rows: one in word2vec, and one more for each n-gram in fastText. Each thread has its own instance.
import { ERRORS_BYTES, GROUP_SIZE, LABELS, RATES } from './lib/logistic';
import { score, toErrors, update } from './lib/logistic';
import { below, randomBits, seedRandom } from './lib/random';
import { addToRows, ENTRY_BYTES, sumRows } from './lib/row-lists';
import { addressOf, closeRow, isResident, isSane, openRow, randomize } from './lib/rows';
import { BATCH, bytes, cbow, change, context, dim, errors, group, groupWords } from './negative-sampling/job';
import { hidden, inputs, keepBelow, line, negative, outputs, spares } from './negative-sampling/job';
import { vectors, window, words, zeros } from './negative-sampling/job';
import { drawNoise, noiseWord, restartNoise } from './negative-sampling/noise';
import { enter, leave } from './negative-sampling/window';

export {
  cbow,
  dim,
  freshNoise,
  inputs,
  keepBelow,
  lists,
  listStarts,
  longestList,
} from './negative-sampling/job';
export { negative, noise, outputs, prepare, shares, window, words } from './negative-sampling/job';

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
  restartNoise();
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
