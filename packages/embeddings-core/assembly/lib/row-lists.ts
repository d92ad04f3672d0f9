// Sums over, and updates of, a list of rows. An entry of a list is an address and a weight.
// Eight vectors of each row are handled at a time, so that the sum or the change stays in registers.
import { multiplyAdd } from './simd';

export const ENTRY_BYTES: usize = 8;

/** to = Σ weight · row, over the entries from `list` up to `end`. */
export function sumRows(to: usize, list: usize, end: usize, bytes: usize): void {
  const zero = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 128 <= bytes; at += 128) {
    // prettier-ignore
    let s0 = zero, s1 = zero, s2 = zero, s3 = zero, s4 = zero, s5 = zero, s6 = zero, s7 = zero;
    for (let entry = list; entry < end; entry += ENTRY_BYTES) {
      const row = load<usize>(entry) + at;
      const weight = v128.load32_splat(entry, 4);
      s0 = multiplyAdd(v128.load(row), weight, s0);
      s1 = multiplyAdd(v128.load(row, 16), weight, s1);
      s2 = multiplyAdd(v128.load(row, 32), weight, s2);
      s3 = multiplyAdd(v128.load(row, 48), weight, s3);
      s4 = multiplyAdd(v128.load(row, 64), weight, s4);
      s5 = multiplyAdd(v128.load(row, 80), weight, s5);
      s6 = multiplyAdd(v128.load(row, 96), weight, s6);
      s7 = multiplyAdd(v128.load(row, 112), weight, s7);
    }
    v128.store(to + at, s0);
    v128.store(to + at, s1, 16);
    v128.store(to + at, s2, 32);
    v128.store(to + at, s3, 48);
    v128.store(to + at, s4, 64);
    v128.store(to + at, s5, 80);
    v128.store(to + at, s6, 96);
    v128.store(to + at, s7, 112);
  }
  for (; at < bytes; at += 16) {
    let sum = zero;
    for (let entry = list; entry < end; entry += ENTRY_BYTES) {
      sum = multiplyAdd(v128.load(load<usize>(entry) + at), v128.load32_splat(entry, 4), sum);
    }
    v128.store(to + at, sum);
  }
}

/** row += change, for each entry. The weights are not used. */
export function addToRows(change: usize, list: usize, end: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 128 <= bytes; at += 128) {
    const c0 = v128.load(change + at);
    const c1 = v128.load(change + at, 16);
    const c2 = v128.load(change + at, 32);
    const c3 = v128.load(change + at, 48);
    const c4 = v128.load(change + at, 64);
    const c5 = v128.load(change + at, 80);
    const c6 = v128.load(change + at, 96);
    const c7 = v128.load(change + at, 112);
    for (let entry = list; entry < end; entry += ENTRY_BYTES) {
      const row = load<usize>(entry) + at;
      v128.store(row, f32x4.add(v128.load(row), c0));
      v128.store(row, f32x4.add(v128.load(row, 16), c1), 16);
      v128.store(row, f32x4.add(v128.load(row, 32), c2), 32);
      v128.store(row, f32x4.add(v128.load(row, 48), c3), 48);
      v128.store(row, f32x4.add(v128.load(row, 64), c4), 64);
      v128.store(row, f32x4.add(v128.load(row, 80), c5), 80);
      v128.store(row, f32x4.add(v128.load(row, 96), c6), 96);
      v128.store(row, f32x4.add(v128.load(row, 112), c7), 112);
    }
  }
  for (; at < bytes; at += 16) {
    const part = v128.load(change + at);
    for (let entry = list; entry < end; entry += ENTRY_BYTES) {
      const row = load<usize>(entry) + at;
      v128.store(row, f32x4.add(v128.load(row), part));
    }
  }
}
