// Dot products between rows, and the analogy search on top of them. `width` is a multiple of 8.

import { multiplyAdd, sumLanes } from './lib/simd';

/** Scales a row to length 1, unless it is zero, and returns the length that it had. */
export function normalize(row: usize, width: usize): f32 {
  let squares = f32x4.splat(0);
  for (let at = row; at < row + 4 * width; at += 16)
    squares = multiplyAdd(v128.load(at), v128.load(at), squares);
  const length = sqrt(f32x4.extract_lane(sumLanes(squares, squares, squares, squares), 0));
  const factor = f32x4.splat(length > 0 ? 1 / length : 0);
  for (let at = row; at < row + 4 * width; at += 16) v128.store(at, f32x4.mul(v128.load(at), factor));
  return length;
}

/** out[i][j] = left[i] · right[j], in tiles of 2 × 4; the counts are rounded up to fill them. */
export function dots(left: usize, lefts: usize, right: usize, rights: usize, width: usize, out: usize): void {
  const stride = 4 * width;
  for (let i: usize = 0; i < lefts; i += 2) {
    for (let j: usize = 0; j < rights; j += 4) {
      let s00 = f32x4.splat(0);
      let s01 = s00;
      let s02 = s00;
      let s03 = s00;
      let s10 = s00;
      let s11 = s00;
      let s12 = s00;
      let s13 = s00;
      let a = left + i * stride;
      let b = right + j * stride;
      const end = a + stride;
      do {
        const a0 = v128.load(a);
        const a1 = v128.load(a + stride);
        const b0 = v128.load(b);
        s00 = multiplyAdd(a0, b0, s00);
        s10 = multiplyAdd(a1, b0, s10);
        const b1 = v128.load(b + stride);
        s01 = multiplyAdd(a0, b1, s01);
        s11 = multiplyAdd(a1, b1, s11);
        const b2 = v128.load(b + 2 * stride);
        s02 = multiplyAdd(a0, b2, s02);
        s12 = multiplyAdd(a1, b2, s12);
        const b3 = v128.load(b + 3 * stride);
        s03 = multiplyAdd(a0, b3, s03);
        s13 = multiplyAdd(a1, b3, s13);
        a += 16;
        b += 16;
      } while (a < end);
      v128.store(out + 4 * (i * rights + j), sumLanes(s00, s01, s02, s03));
      v128.store(out + 4 * ((i + 1) * rights + j), sumLanes(s10, s11, s12, s13));
    }
  }
}

/** A question "a is to b as c is to ?", and its best answers so far. */
@unmanaged
class Question {
  // Rows of the cosine table.
  a: u32;
  b: u32;
  c: u32;
  // The same words' identities; no candidate with one of them may answer.
  aId: i32;
  bId: i32;
  cId: i32;
  addId: i32;
  mulId: i32;
  addScore: f32;
  mulScore: f32;
}

/** Levy and Goldberg's guard against division by zero, at gensim's value. */
const EPSILON: f32 = 0.000001;

/**
 * Offers a block of candidates to every question. `cosines` is [question words, block]; `ids` has each
 * candidate's identity, or -1 for padding. 3CosAdd is b + c - a; 3CosMul is b′c′ / (a′ + ε), x′ = (1 + x) / 2.
 */
export function offer(questions: usize, count: usize, cosines: usize, block: usize, ids: usize): void {
  const one = f32x4.splat(1);
  const shift = f32x4.splat(1 + 2 * EPSILON);
  for (let index: usize = 0; index < count; index++) {
    const question = changetype<Question>(questions + index * offsetof<Question>());
    const a = cosines + 4 * block * question.a;
    const b = cosines + 4 * block * question.b;
    const c = cosines + 4 * block * question.c;
    let bestAdd = f32x4.splat(question.addScore);
    let bestMul = f32x4.splat(question.mulScore);
    for (let at: usize = 0; at < 4 * block; at += 16) {
      const toA = v128.load(a + at);
      const toB = v128.load(b + at);
      const toC = v128.load(c + at);
      const add = f32x4.sub(f32x4.add(toB, toC), toA);
      // Twice 3CosMul, compared without dividing.
      const product = f32x4.mul(f32x4.add(toB, one), f32x4.add(toC, one));
      const beaten = f32x4.gt(product, f32x4.mul(bestMul, f32x4.add(toA, shift)));
      if (!v128.any_true(v128.or(f32x4.gt(add, bestAdd), beaten))) continue;
      for (let lane = at; lane < at + 16; lane += 4) {
        consider(
          question,
          load<i32>(ids + lane),
          load<f32>(a + lane),
          load<f32>(b + lane),
          load<f32>(c + lane),
        );
      }
      bestAdd = f32x4.splat(question.addScore);
      bestMul = f32x4.splat(question.mulScore);
    }
  }
}

function consider(question: Question, id: i32, a: f32, b: f32, c: f32): void {
  if (id < 0 || id == question.aId || id == question.bId || id == question.cId) return;
  const add = b + c - a;
  const mul = ((b + 1) * (c + 1)) / (a + (1 + 2 * EPSILON));
  if (add > question.addScore) {
    question.addScore = add;
    question.addId = id;
  }
  if (mul > question.mulScore) {
    question.mulScore = mul;
    question.mulId = id;
  }
}
