// The input vectors of the words in the window.
import { addToRows, ENTRY_BYTES, sumRows } from '../lib/row-lists';
import { addressOf, closeRow, isResident, openRow } from '../lib/rows';
import { addScaled, sumLanes } from '../lib/simd';
import { bytes, context, hidden, inputs, line, lists, listStarts, pieces } from './job';
import { ring, shares, spares, vectors, window } from './job';

/** Works out a word's vector as it enters the window. That mean is trained in place of the word's rows. */
export function enter(position: i32): void {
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
export function leave(position: i32): void {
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
