// A table keeps its first rows in this memory, and the host lends any later one (see row-store.ts).
// `table` is the address of three numbers: where its rows start, their size, and how many are here.
import { fetchRow, storeRow } from './env';
import { randomBits, seedRandom } from './random';

export function isResident(table: usize, row: u32): bool {
  return row < load<u32>(table, 8);
}

export function addressOf(table: usize, row: u32): usize {
  return load<u32>(table) + row * load<u32>(table, 4);
}

/** The address of a row. One that lives outside this memory is copied to `spare` first. */
export function openRow(table: usize, row: u32, spare: usize): usize {
  if (isResident(table, row)) return addressOf(table, row);
  fetchRow(table, row, spare);
  return spare;
}

/** Keeps the changes made to an opened row. */
export function closeRow(table: usize, row: u32, spare: usize): void {
  if (!isResident(table, row)) storeRow(table, row, spare);
}

/** Fills `dim` numbers uniformly from ±`bound`. They depend on `seed` and `stream` alone. */
export function randomize(to: usize, dim: u32, bound: f32, seed: u32, stream: u32): void {
  seedRandom(seed, stream);
  const scale = f32x4.splat(bound / 32768);
  for (let column: u32 = 0; column < dim; column += 4) {
    const draws = i32x4.extend_low_i16x8_s(i64x2.splat(randomBits()));
    const isUsed = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(dim - column));
    v128.store(to + column * 4, v128.and(isUsed, f32x4.mul(f32x4.convert_i32x4_s(draws), scale)));
  }
}

/** Whether a row is free of NaN, and of values far beyond any that training settles on. */
export function isSane(row: usize, bytes: usize): bool {
  let sane = i32x4.splat(-1);
  for (let at = row; at < row + bytes; at += 16) {
    sane = v128.and(sane, f32x4.lt(f32x4.abs(v128.load(at)), f32x4.splat(1e4)));
  }
  return i32x4.all_true(sane);
}
