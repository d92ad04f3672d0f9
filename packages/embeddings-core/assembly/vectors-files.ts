// Scans, parses and prints the rows of vector files. Every routine may read 16 bytes past its input.

const MAX_POWER = 64;
const POWERS = memory.data((2 * MAX_POWER + 1) * 8, 8);
const ZEROS: u64 = 0x3030303030303030;

for (let exponent = 0, value = 1.0; exponent <= MAX_POWER; exponent++, value *= 10) {
  store<f64>(POWERS + 8 * (MAX_POWER + exponent), value);
  store<f64>(POWERS + 8 * (MAX_POWER - exponent), 1 / value);
}

function powerOfTen(exponent: i32): f64 {
  return load<f64>(POWERS + 8 * (MAX_POWER + exponent));
}

/** The first of two bytes in [from, end), or `end`. */
export function find(from: usize, end: usize, one: u8, other: u8): usize {
  for (let at = from; at < end; at += 16) {
    const bytes = v128.load(at);
    const hits = i8x16.bitmask(
      v128.or(i8x16.eq(bytes, i8x16.splat(one)), i8x16.eq(bytes, i8x16.splat(other))),
    );
    if (hits) return min(end, at + <usize>ctz(hits));
  }
  return end;
}

/** Counts the runs of bytes above the space character. */
export function countFields(from: usize, end: usize): i32 {
  let fields = 0;
  let previous = 0;
  for (let at = from; at < end; at += 16) {
    let filled = i8x16.bitmask(i8x16.gt_u(v128.load(at), i8x16.splat(32)));
    const left = i32(end - at);
    if (left < 16) filled &= (1 << left) - 1;
    fields += popcnt(filled & ~((filled << 1) | previous));
    previous = filled >> 15;
  }
  return fields;
}

/** Copies floats, and tells whether all are finite. */
export function copyFinite(from: usize, to: usize, count: usize): bool {
  // x - x is NaN unless x is finite.
  let flaws = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 16 <= 4 * count; at += 16) {
    const values = v128.load(from + at);
    flaws = v128.or(flaws, f32x4.sub(values, values));
    v128.store(to + at, values);
  }
  for (; at < 4 * count; at += 4) {
    const value = load<f32>(from + at);
    flaws = v128.or(flaws, f32x4.splat(value - value));
    store<f32>(to + at, value);
  }
  return !v128.any_true(flaws);
}

/** Parses `count` decimal numbers, which a blank must follow. Returns how many were well formed and finite. */
export function parseNumbers(from: usize, end: usize, to: usize, count: i32): i32 {
  let at = from;
  for (let index = 0; index < count; index++) {
    while (at < end && load<u8>(at) <= 32) at++;
    if (at >= end) return index;
    const first = load<u8>(at);
    const negative = u32(first == 45);
    at += negative | u32(first == 43);
    const start = at;
    let mantissa = 0.0;
    let exponent = 0;
    for (; <u32>load<u8>(at) - 48 < 10; at++) mantissa = mantissa * 10 + f64(<i32>load<u8>(at) - 48);
    let digits = i32(at - start);
    if (load<u8>(at) == 46) {
      at++;
      // Up to eight digits a step, combined pairwise inside one 64-bit word.
      let taken = 8;
      while (taken == 8) {
        let word = load<u64>(at) ^ ZEROS;
        taken = i32(ctz(((word + 0x7676767676767676) | word) & 0x8080808080808080) >> 3);
        if (taken == 0) break;
        word <<= 64 - 8 * taken;
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        mantissa = mantissa * powerOfTen(taken) + f64(i32(word * 10000 + (word >> 32)));
        exponent -= taken;
        digits += taken;
        at += taken;
      }
    }
    if (digits == 0) return index;
    if ((load<u8>(at) | 32) == 101) {
      const sign = load<u8>(++at);
      at += u32(sign == 45 || sign == 43);
      if (<u32>load<u8>(at) - 48 >= 10) return index;
      let power = 0;
      for (; <u32>load<u8>(at) - 48 < 10; at++) power = min(9999, power * 10 + <i32>load<u8>(at) - 48);
      exponent += sign == 45 ? -power : power;
    }
    for (; exponent < -MAX_POWER; exponent += MAX_POWER) mantissa /= powerOfTen(MAX_POWER);
    const value = f32(
      exponent <= 0 ? mantissa / powerOfTen(-exponent) : mantissa * powerOfTen(min(exponent, MAX_POWER)),
    );
    if (load<u8>(at) > 32 || !isFinite(value)) return index;
    store<u32>(to + 4 * index, reinterpret<u32>(value) | (negative << 31));
  }
  return count;
}

/** Prints a space and a number for each finite float, in the fewest digits from 6 to 9 that read back the same. */
export function printNumbers(from: usize, count: i32, to: usize): usize {
  let at = to;
  for (let index = 0; index < count; index++) {
    const bits = load<u32>(from + 4 * index);
    store<u16>(at, 0x2d20); // " -"
    at += 1 + (bits >> 31);
    const magnitude = bits & 0x7fffffff;
    if (magnitude == 0) {
      store<u8>(at++, 48);
      continue;
    }
    const value = <f64>reinterpret<f32>(magnitude);
    // 1233 / 4096 is just under log10(2).
    let exponent = ((i32(reinterpret<u64>(value) >> 52) - 1023) * 1233) >> 12;
    exponent += i32(value >= powerOfTen(exponent + 1));
    const scale = powerOfTen(8 - exponent);
    const exact = value * scale;
    // A decimal nearer than half the gap to the float below reads back as this float.
    const slack = (value - <f64>reinterpret<f32>(magnitude - 1)) * scale * 0.499;
    const short = f64x2.mul(
      f64x2.nearest(f64x2.mul(f64x2.splat(exact), f64x2(0.001, 0.01))),
      f64x2(1000, 100),
    );
    const fits = i64x2.bitmask(f64x2.lt(f64x2.abs(f64x2.sub(short, f64x2.splat(exact))), f64x2.splat(slack)));
    const eight = nearest(exact * 0.1) * 10;
    let digits = select(wholeOf(eight), wholeOf(exact), abs(eight - exact) < slack);
    digits = select(wholeOf(f64x2.extract_lane(short, 1)), digits, fits & 2);
    digits = select(wholeOf(f64x2.extract_lane(short, 0)), digits, fits & 1);
    if (digits >= 1_000_000_000) {
      digits /= 10;
      exponent++;
    }
    at = printDigits(at, digits, exponent);
  }
  return at;
}

/** Adding 2^52 leaves the nearest whole number in the low bits. */
function wholeOf(value: f64): u32 {
  return <u32>reinterpret<u64>(value + 4503599627370496.0);
}

/** Prints d.dddddddd × 10^exponent, given the nine digits, without trailing zeros. */
function printDigits(to: usize, digits: u32, exponent: i32): usize {
  const lead = digits / 100_000_000;
  const rest = digits - lead * 100_000_000;
  // Splits eight digits into fours, twos and ones inside one 64-bit word.
  let word = u64(rest / 10000) | (u64(rest % 10000) << 32);
  let high = ((word * 10486) >> 20) & 0x0000007f0000007f;
  word = high | ((word - high * 100) << 16);
  high = ((word * 103) >> 10) & 0x000f000f000f000f;
  word = high | ((word - high * 10) << 8);
  const length = 8 - usize(clz(word) >> 3);
  if (u32(exponent + 5) < 5) {
    store<u64>(to, 0x3030303030302e30); // "0.000000"
    const start = to + 1 - exponent;
    store<u8>(start, 48 + lead);
    store<u64>(start + 1, word | ZEROS);
    return start + 1 + length;
  }
  store<u16>(to, 0x2e30 + lead); // "d."
  store<u64>(to + 2, word | ZEROS);
  const end = to + (length > 0 ? 2 + length : 1);
  if (exponent == 0) return end;
  store<u16>(end, exponent < 0 ? 0x2d65 : 0x2b65); // "e-" or "e+"
  store<u16>(end + 2, 0x3030 + abs(exponent) / 10 + ((abs(exponent) % 10) << 8));
  return end + 4;
}
