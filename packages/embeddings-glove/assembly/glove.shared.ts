// GloVe by AdaGrad. A word's row is its word vector w, its context vector c, and three pairs (for w, for c):
// the biases, the vectors' sums of squared steps, and the biases' sums of squared gradients.
import { closeRow, isSane, openRow, randomize } from '../../embeddings-core/assembly/lib/rows';
import { addScaled, multiplyAdd, sumLanes } from '../../embeddings-core/assembly/lib/simd';

// The host sets these.
/* eslint-disable prefer-const */
export let dim: u32 = 0;
export let table: usize = 0;
/** Room for two rows, for this thread alone. */
export let spares: usize = 0;
/* eslint-enable prefer-const */

const BIASES: usize = 0;
const VECTOR_SQUARES: usize = 8;
const BIAS_SQUARES: usize = 16;
const TAIL_BYTES: usize = 32;
const RECORD_BYTES: usize = 16;

function vectorBytes(): usize {
  return ((dim + 3) & ~3) * 4;
}

export function initialize(from: u32, to: u32, seed: u32): void {
  for (let word = from; word < to; word++) {
    const row = openRow(table, word, spares);
    randomize(row, dim, f32(0.5) / f32(dim), seed, 2 * word);
    randomize(row + vectorBytes(), dim, f32(0.5) / f32(dim), seed, 2 * word + 1);
    closeRow(table, word, spares);
  }
}

/** Leaves w + c in the place of w, and tells whether training came through without diverging. */
export function finish(from: u32, to: u32): bool {
  for (let word = from; word < to; word++) {
    const row = openRow(table, word, spares);
    addScaled(row, row + vectorBytes(), 1, vectorBytes());
    closeRow(table, word, spares);
    if (!isSane(row, vectorBytes())) return false;
  }
  return true;
}

/** Trains on `count` records, each of two words, log X and the weight f(X). */
export function train(records: usize, count: u32, rate: f32): void {
  const bytes = vectorBytes();
  const secondSpare = spares + 2 * bytes + TAIL_BYTES;
  for (let record = records; record < records + count * RECORD_BYTES; record += RECORD_BYTES) {
    const a = load<u32>(record);
    const b = load<u32>(record, 4);
    const rowA = inline.always(openRow(table, a, spares));
    const rowB = inline.always(openRow(table, b, secondSpare));
    fit(rowA, rowB, record, rate, bytes);
    inline.always(closeRow(table, a, spares));
    inline.always(closeRow(table, b, secondSpare));
  }
}

function loadPairs(a: usize, b: usize): v128 {
  return v128.load64_lane(b, v128.load64_zero(a), 1);
}

function storePairs(a: usize, b: usize, value: v128): void {
  v128.store64_lane(a, value, 0);
  v128.store64_lane(b, value, 1);
}

/**
 * X is symmetric, so one record fits both wa·cb and wb·ca. Four lanes stand for wa, ca, wb and cb, and a
 * lane's partner is its mirror image. Everything is read before it is written, so a = b is fitted once.
 */
function fit(a: usize, b: usize, record: usize, rate: f32, bytes: usize): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  // prettier-ignore
  let ab = zero, ba = zero, wa2 = zero, ca2 = zero, wb2 = zero, cb2 = zero;
  for (let at: usize = 0; at < bytes; at += 16) {
    const wa = v128.load(a + at);
    const ca = v128.load(a + bytes + at);
    const wb = v128.load(b + at);
    const cb = v128.load(b + bytes + at);
    ab = multiplyAdd(wa, cb, ab);
    ba = multiplyAdd(wb, ca, ba);
    wa2 = multiplyAdd(wa, wa, wa2);
    ca2 = multiplyAdd(ca, ca, ca2);
    wb2 = multiplyAdd(wb, wb, wb2);
    cb2 = multiplyAdd(cb, cb, cb2);
  }
  const tailA = a + 2 * bytes;
  const tailB = b + 2 * bytes;
  const biases = loadPairs(tailA + BIASES, tailB + BIASES);
  const vectorSquares = loadPairs(tailA + VECTOR_SQUARES, tailB + VECTOR_SQUARES);
  const biasSquares = loadPairs(tailA + BIAS_SQUARES, tailB + BIAS_SQUARES);

  // error = f(X) · (w·c + both biases − log X)
  const bothBiases = f32x4.add(biases, f32x4.shuffle(biases, biases, 3, 2, 1, 0));
  const fitted = f32x4.add(inline.always(sumLanes(ab, ba, ba, ab)), bothBiases);
  const error = f32x4.mul(f32x4.sub(fitted, v128.load32_splat(record, 8)), v128.load32_splat(record, 12));
  const biasSteps = f32x4.div(error, f32x4.sqrt(f32x4.add(one, biasSquares)));
  storePairs(tailA + BIASES, tailB + BIASES, f32x4.sub(biases, biasSteps));
  storePairs(tailA + BIAS_SQUARES, tailB + BIAS_SQUARES, multiplyAdd(error, error, biasSquares));

  // A vector's plain step is −rate·error times its partner, so its mean square needs only the partner's norm.
  const plain = f32x4.mul(error, f32x4.splat(-rate));
  const partners = f32x4.mul(inline.always(sumLanes(cb2, wb2, ca2, wa2)), f32x4.splat(f32(1) / f32(dim)));
  const squares = multiplyAdd(f32x4.mul(plain, plain), partners, vectorSquares);
  storePairs(tailA + VECTOR_SQUARES, tailB + VECTOR_SQUARES, squares);
  const steps = f32x4.div(plain, f32x4.sqrt(f32x4.add(one, vectorSquares)));
  const stepWa = f32x4.shuffle(steps, steps, 0, 0, 0, 0);
  const stepCa = f32x4.shuffle(steps, steps, 1, 1, 1, 1);
  const stepWb = f32x4.shuffle(steps, steps, 2, 2, 2, 2);
  const stepCb = f32x4.shuffle(steps, steps, 3, 3, 3, 3);
  for (let at: usize = 0; at < bytes; at += 16) {
    const wa = v128.load(a + at);
    const ca = v128.load(a + bytes + at);
    const wb = v128.load(b + at);
    const cb = v128.load(b + bytes + at);
    v128.store(a + at, multiplyAdd(stepWa, cb, wa));
    v128.store(a + bytes + at, multiplyAdd(stepCa, wb, ca));
    v128.store(b + at, multiplyAdd(stepWb, ca, wb));
    v128.store(b + bytes + at, multiplyAdd(stepCb, wa, cb));
  }
}
