// Logistic regression of one input vector x against a group of six output rows o₀…o₅:
//   gₖ = rateₖ · (labelₖ − σ(x·oₖ)),   Δx = Σ gₖ·oₖ,   Δoₖ = gₖ·x
// A group is three arrays of eight: the rows' addresses, their rates and their labels.
import { multiplyAdd, sumLanes } from './simd';

/** A word and the usual five negatives. Their six sums or six errors also fit the registers of x64. */
export const GROUP_SIZE: u32 = 6;
export const RATES: usize = 32;
export const LABELS: usize = 64;
export const GROUP_BYTES: usize = 96;
export const ERRORS_BYTES: usize = 32;

/** 1 / (1 + e⁻ˣ) to within 3e-5, from e⁻ˣ = 2ⁿ·2ᶠ with a cubic for 2ᶠ. */
function sigmoid(x: v128): v128 {
  const limited = f32x4.pmin(f32x4.splat(20), f32x4.pmax(f32x4.splat(-20), x));
  const power = f32x4.mul(limited, f32x4.splat(-1.442695));
  // Adding 1.5·2²³ rounds to a whole number, and leaves it in the lowest bits.
  const rounded = f32x4.add(power, f32x4.splat(12582912));
  const f = f32x4.sub(power, f32x4.sub(rounded, f32x4.splat(12582912)));
  let cubic = multiplyAdd(f, f32x4.splat(0.05517167), f32x4.splat(0.24261113));
  cubic = multiplyAdd(f, cubic, f32x4.splat(0.69326097));
  cubic = multiplyAdd(f, cubic, f32x4.splat(0.99992806));
  const exponential = i32x4.add(cubic, i32x4.shl(rounded, 23));
  return f32x4.div(f32x4.splat(1), f32x4.add(f32x4.splat(1), exponential));
}

/** Writes x·oₖ to `scores`. */
export function score(x: usize, group: usize, scores: usize, bytes: usize): void {
  const o0 = load<usize>(group);
  const o1 = load<usize>(group, 4);
  const o2 = load<usize>(group, 8);
  const o3 = load<usize>(group, 12);
  const o4 = load<usize>(group, 16);
  const o5 = load<usize>(group, 20);
  const zero = f32x4.splat(0);
  // prettier-ignore
  let s0 = zero, s1 = zero, s2 = zero, s3 = zero, s4 = zero, s5 = zero;
  let at: usize = 0;
  do {
    const input = v128.load(x + at);
    s0 = multiplyAdd(v128.load(o0 + at), input, s0);
    s1 = multiplyAdd(v128.load(o1 + at), input, s1);
    s2 = multiplyAdd(v128.load(o2 + at), input, s2);
    s3 = multiplyAdd(v128.load(o3 + at), input, s3);
    s4 = multiplyAdd(v128.load(o4 + at), input, s4);
    s5 = multiplyAdd(v128.load(o5 + at), input, s5);
    at += 16;
  } while (at < bytes);
  v128.store(scores, inline.always(sumLanes(s0, s1, s2, s3)));
  v128.store(scores, inline.always(sumLanes(s4, s5, s4, s5)), 16);
}

/** Turns the scores from `scores` up to `end` into errors g, in place. */
export function toErrors(scores: usize, end: usize, group: usize): void {
  for (let at = scores; at < end; at += 16) {
    const half = group + ((at - scores) & 16);
    const miss = f32x4.sub(v128.load(half, LABELS), sigmoid(v128.load(at)));
    v128.store(at, f32x4.mul(miss, v128.load(half, RATES)));
  }
}

/** Adds Δx to `target`, which may be x itself, and Δoₖ to each output row. */
export function update(x: usize, target: usize, group: usize, errors: usize, bytes: usize): void {
  const o0 = load<usize>(group);
  const o1 = load<usize>(group, 4);
  const o2 = load<usize>(group, 8);
  const o3 = load<usize>(group, 12);
  const o4 = load<usize>(group, 16);
  const o5 = load<usize>(group, 20);
  const g0 = v128.load32_splat(errors);
  const g1 = v128.load32_splat(errors, 4);
  const g2 = v128.load32_splat(errors, 8);
  const g3 = v128.load32_splat(errors, 12);
  const g4 = v128.load32_splat(errors, 16);
  const g5 = v128.load32_splat(errors, 20);
  let at: usize = 0;
  do {
    const input = v128.load(x + at);
    let sum = v128.load(target + at);
    sum = inline.always(exchange(o0 + at, g0, input, sum));
    sum = inline.always(exchange(o1 + at, g1, input, sum));
    sum = inline.always(exchange(o2 + at, g2, input, sum));
    sum = inline.always(exchange(o3 + at, g3, input, sum));
    sum = inline.always(exchange(o4 + at, g4, input, sum));
    sum = inline.always(exchange(o5 + at, g5, input, sum));
    v128.store(target + at, sum);
    at += 16;
  } while (at < bytes);
}

function exchange(address: usize, error: v128, input: v128, sum: v128): v128 {
  const output = v128.load(address);
  const next = multiplyAdd(output, error, sum);
  v128.store(address, multiplyAdd(input, error, output));
  return next;
}
