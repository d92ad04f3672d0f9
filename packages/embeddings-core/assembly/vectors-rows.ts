// Sums and compresses rows of floats. `width` is a row's length, padded with zeros to a multiple of 8.

export function add(sum: usize, row: usize, width: usize): void {
  for (let at: usize = 0; at < 4 * width; at += 16) {
    v128.store(sum + at, f32x4.add(v128.load(sum + at), v128.load(row + at)));
  }
}

export function scale(from: usize, to: usize, factor: f32, width: usize): void {
  for (let at: usize = 0; at < 4 * width; at += 16) {
    v128.store(to + at, f32x4.mul(v128.load(from + at), f32x4.splat(factor)));
  }
}

/** The largest magnitude; NaN if the row has one. */
export function largest(row: usize, width: usize): f32 {
  // Magnitudes order as their bits do, with NaN last.
  let most = i32x4.splat(0);
  for (let at: usize = 0; at < 4 * width; at += 16) most = i32x4.max_s(most, f32x4.abs(v128.load(row + at)));
  most = i32x4.max_s(most, v128.shuffle<i32>(most, most, 2, 3, 0, 1));
  return reinterpret<f32>(max(i32x4.extract_lane(most, 0), i32x4.extract_lane(most, 1)));
}

// Half and single precision differ by 13 mantissa bits and an exponent bias of 112.

export function toHalves(row: usize, halves: usize, width: usize): void {
  for (let at: usize = 0; at < width; at += 4) {
    const values = v128.load(row + 4 * at);
    const rebiased = f32x4.mul(f32x4.abs(values), i32x4.splat((127 - 112) << 23));
    const sign = v128.and(i32x4.shr_u(values, 16), i32x4.splat(0x8000));
    const bits = v128.or(i32x4.shr_u(i32x4.add(rebiased, i32x4.splat(0x1000)), 13), sign);
    v128.store64_lane(halves + 2 * at, i16x8.narrow_i32x4_u(bits, bits), 0);
  }
}

// Four-bit codes stand for (code - 7.5) × step. Four bytes hold values 0–3 low and values 4–7 high.

function codesOf(values: v128, step: f32): v128 {
  const levels = f32x4.add(f32x4.div(values, f32x4.splat(step)), f32x4.splat(8));
  return i32x4.min_s(i32x4.max_s(i32x4.trunc_sat_f32x4_s(levels), i32x4.splat(0)), i32x4.splat(15));
}

export function toCodes(row: usize, codes: usize, step: f32, width: usize): void {
  for (let at: usize = 0; at < width; at += 8) {
    const low = codesOf(v128.load(row + 4 * at), step);
    const both = v128.or(low, i32x4.shl(codesOf(v128.load(row + 4 * at, 16), step), 4));
    const narrow = i16x8.narrow_i32x4_u(both, both);
    v128.store32_lane(codes + at / 2, i8x16.narrow_i16x8_u(narrow, narrow), 0);
  }
}
