// One fused AdamW pass. A piece of the gradient lies at address 0.
let shrink: f32, stepSize: f32, correction: f32, scale: f32, rate1: f32, rate2: f32, epsilon: f32;

export function configure(a: f32, b: f32, c: f32, d: f32, e: f32, f: f32, g: f32): void {
  shrink = a;
  stepSize = b;
  correction = c;
  scale = d;
  rate1 = e;
  rate2 = f;
  epsilon = g;
}

/** Moments below this become zero, since subnormal numbers are slow on many processors. */
const TINY: f32 = 1e-30;

export function update(gradient: usize, weights: usize, first: usize, second: usize, count: usize): void {
  const end = count << 2;
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) {
    const g = f32x4.mul(v128.load(gradient + at), f32x4.splat(scale));
    let m = v128.load(first + at);
    let v = v128.load(second + at);
    m = f32x4.add(m, f32x4.mul(f32x4.sub(g, m), f32x4.splat(rate1)));
    v = f32x4.add(v, f32x4.mul(f32x4.sub(f32x4.mul(g, g), v), f32x4.splat(rate2)));
    m = v128.and(m, f32x4.gt(f32x4.abs(m), f32x4.splat(TINY)));
    v = v128.and(v, f32x4.gt(v, f32x4.splat(TINY)));
    const spread = f32x4.add(f32x4.mul(f32x4.sqrt(v), f32x4.splat(correction)), f32x4.splat(epsilon));
    const move = f32x4.div(f32x4.mul(m, f32x4.splat(stepSize)), spread);
    v128.store(weights + at, f32x4.sub(f32x4.mul(v128.load(weights + at), f32x4.splat(shrink)), move));
    v128.store(first + at, m);
    v128.store(second + at, v);
  }
  for (; at < end; at += 4) {
    const g = load<f32>(gradient + at) * scale;
    const m = load<f32>(first + at) + (g - load<f32>(first + at)) * rate1;
    const v = load<f32>(second + at) + (g * g - load<f32>(second + at)) * rate2;
    store<f32>(
      weights + at,
      load<f32>(weights + at) * shrink - (m * stepSize) / (sqrt(v) * correction + epsilon),
    );
    store<f32>(first + at, m);
    store<f32>(second + at, v);
  }
}

/** The sum of the squares of the gradient's first `count` values. */
export function squares(count: usize): f32 {
  const end = count << 2;
  // prettier-ignore
  let a = f32x4.splat(0), b = a, c = a, d = a;
  let at: usize = 0;
  for (; at + 64 <= end; at += 64) {
    a = f32x4.add(a, f32x4.mul(v128.load(at), v128.load(at)));
    b = f32x4.add(b, f32x4.mul(v128.load(at, 16), v128.load(at, 16)));
    c = f32x4.add(c, f32x4.mul(v128.load(at, 32), v128.load(at, 32)));
    d = f32x4.add(d, f32x4.mul(v128.load(at, 48), v128.load(at, 48)));
  }
  const lanes = f32x4.add(f32x4.add(a, b), f32x4.add(c, d));
  let total = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  total += f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3);
  for (; at < end; at += 4) total += load<f32>(at) * load<f32>(at);
  return total;
}
