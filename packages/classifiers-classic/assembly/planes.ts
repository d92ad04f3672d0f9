// A sparse row against many hyperplanes at once. Each column's weights lie together, so an entry costs one trip to
// memory for 16 planes. A number for each plane, going in or out, lies at address 0.
let weights: usize, stride: usize, columns: usize, values: usize;

/** `stride` is the bytes of one column's weights, a multiple of 16. The others are addresses. */
export function configure(a: usize, b: usize, c: usize, d: usize): void {
  weights = a;
  stride = b;
  columns = c;
  values = d;
}

function placeOf(entry: usize): usize {
  return weights + load<u32>(columns + entry) * stride;
}

/** Each plane's product with the row's first `count` entries. */
export function dot(count: usize): void {
  const end = count << 2;
  let lane: usize = 0;
  for (; lane + 64 <= stride; lane += 64) {
    // prettier-ignore
    let a = f32x4.splat(0), b = a, c = a, d = a;
    for (let entry: usize = 0; entry < end; entry += 4) {
      const at = placeOf(entry) + lane;
      const x = v128.load32_splat(values + entry);
      a = f32x4.add(a, f32x4.mul(x, v128.load(at)));
      b = f32x4.add(b, f32x4.mul(x, v128.load(at, 16)));
      c = f32x4.add(c, f32x4.mul(x, v128.load(at, 32)));
      d = f32x4.add(d, f32x4.mul(x, v128.load(at, 48)));
    }
    v128.store(lane, a);
    v128.store(lane, b, 16);
    v128.store(lane, c, 32);
    v128.store(lane, d, 48);
  }
  for (; lane < stride; lane += 16) {
    let a = f32x4.splat(0);
    for (let entry: usize = 0; entry < end; entry += 4)
      a = f32x4.add(a, f32x4.mul(v128.load32_splat(values + entry), v128.load(placeOf(entry) + lane)));
    v128.store(lane, a);
  }
}

/** Adds the row to each plane, times that plane's number. Four planes whose numbers are all 0 are passed over. */
export function add(count: usize): void {
  const end = count << 2;
  for (let lane: usize = 0; lane < stride; lane += 16) {
    const scales = v128.load(lane);
    if (!v128.any_true(f32x4.ne(scales, f32x4.splat(0)))) continue;
    for (let entry: usize = 0; entry < end; entry += 4) {
      const at = placeOf(entry) + lane;
      v128.store(at, f32x4.add(v128.load(at), f32x4.mul(v128.load32_splat(values + entry), scales)));
    }
  }
}
