// Kernel ridge regression on share · likeness + (1 − share) · the n-grams' cosine.
// With G = (K + penalty / weights)⁻¹ and α = G·Y, leaving text i out gives it the scores Yᵢ − αᵢ / Gᵢᵢ, exactly.
import type { SparseRows } from '@covtinet/classifiers-classic/features';
import type { Matrix } from '../scoring/likeness.js';
import { addTo, blockOf, rowOf, rowsAt, zeroMatrix, type Algebra } from './algebra.js';
import { toLikeness } from './kernels.js';
import type { Lessons } from './lessons.js';

/** The words' and the characters' n-grams each have length 1. */
const NGRAM_KINDS = 2;
const SHARES = [0.95, 0.85, 0.65, 0.4, 0.1];
const PENALTIES = [0.01, 0.03, 0.1, 0.3, 1];
/** The search starts here, and stays here with too few texts to tell. */
const START = [1, 1];
const LEAST_TEXTS_A_LABEL = 3;
/** The search takes the cube of its texts, so it reads no more than these. */
const MOST_SEARCHED = 2500;

export interface Blend {
  /** The encoder's share of the kernel. */
  share: number;
  penalty: number;
}

export interface Head {
  /** [anchors, size]: the vectors that a text is compared with. */
  anchors: Matrix;
  /** [anchors, labels] */
  anchorWeights: Matrix;
  /** [labels, n-grams] */
  ngramWeights: Matrix;
  /** What is added to the lessons' bias. */
  offsets?: Float32Array;
  /** For these places in the lessons: their vectors, and their scores, less the bias, had they not been learnt. */
  leftOut(places: readonly number[]): Promise<{ scores: Matrix; vectors: Matrix }>;
}

/** The first texts of some lessons, with what the encoder and the n-grams make of each pair of them. */
export class ExactProblem {
  private constructor(
    private readonly algebra: Algebra,
    private readonly lessons: Lessons,
    readonly vectors: Matrix,
    readonly likeness: Matrix,
    private readonly overlap: Matrix,
  ) {}

  /** `overlap` is the `ngramKernel` of the texts that have `vectors`. */
  static async of(
    algebra: Algebra,
    lessons: Lessons,
    vectors: Matrix,
    overlap: Matrix,
  ): Promise<ExactProblem> {
    const likeness = await algebra.product('abT', vectors, vectors);
    return new ExactProblem(algebra, lessons, vectors, toLikeness(likeness), overlap);
  }

  /** Walks the grid downhill, by the squared error of the scores that are left out. */
  async chooseBlend(): Promise<Blend> {
    const count = Math.min(MOST_SEARCHED, this.vectors.shape[0]);
    const blendAt = ([share, penalty]: number[]): Blend => ({
      share: SHARES[share],
      penalty: PENALTIES[penalty],
    });
    if (count < LEAST_TEXTS_A_LABEL * this.lessons.bias.length) return blendAt(START);
    const errors = new Map<string, Promise<number>>();
    const errorAt = (point: number[]): Promise<number> =>
      errors.getOrInsertComputed(point.join(), async () => {
        if (!SHARES[point[0]] || !PENALTIES[point[1]]) return Infinity;
        const { misses } = await this.#solve(blendAt(point), count);
        return misses.data.reduce(
          (total, miss, at) => total + this.lessons.weights[Math.floor(at / misses.shape[1])] * miss * miss,
          0,
        );
      });
    let best = START;
    for (let previous; previous !== best;) {
      previous = best;
      for (const [right, down] of [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ]) {
        const next = [best[0] + right, best[1] + down];
        if ((await errorAt(next)) < (await errorAt(best))) best = next;
      }
    }
    return blendAt(best);
  }

  async fit(blend: Blend, ngrams: SparseRows): Promise<Head> {
    const [count] = this.vectors.shape;
    const { alpha, misses } = await this.#solve(blend, count);
    const [, classes] = alpha.shape;
    // The n-grams' kernel is linear, so their part of the head is Xᵀ·α.
    const { starts, columns, values, width } = ngrams;
    const ngramWeights = zeroMatrix(classes, width);
    for (let label = 0; label < classes; label++) {
      const weights = rowOf(ngramWeights, label);
      for (let row = 0; row < count; row++) {
        const factor = (alpha.data[row * classes + label] * (1 - blend.share)) / NGRAM_KINDS;
        for (let at = starts[row]; at < starts[row + 1]; at++) weights[columns[at]] += factor * values[at];
      }
    }
    const { lessons, vectors } = this;
    return {
      anchors: vectors,
      anchorWeights: { shape: alpha.shape, data: alpha.data.map((value) => blend.share * value) },
      ngramWeights,
      async leftOut(places) {
        const scores = rowsAt(lessons.wanted, places);
        addTo(scores, rowsAt(misses, places), -1);
        return { scores, vectors: rowsAt(vectors, places) };
      },
    };
  }

  /** For the first `count` texts: α, and by how much each text's scores miss when it is left out. */
  async #solve({ share, penalty }: Blend, count: number): Promise<{ alpha: Matrix; misses: Matrix }> {
    const kernel = zeroMatrix(count, count);
    for (let row = 0; row < count; row++) {
      const mixed = rowOf(kernel, row);
      const likeness = rowOf(this.likeness, row);
      const overlap = rowOf(this.overlap, row);
      // Only the lower triangle is read.
      for (let column = 0; column <= row; column++)
        mixed[column] = share * likeness[column] + ((1 - share) / NGRAM_KINDS) * overlap[column];
      mixed[row] += penalty / this.lessons.weights[row];
    }
    const factor = await this.algebra.inverseFactor(kernel);
    const alpha = await this.algebra.solve(factor, blockOf(this.lessons.wanted, [0, count]));
    const diagonal = new Float64Array(count);
    for (let row = 0; row < count; row++) {
      const values = rowOf(factor, row);
      for (let column = 0; column <= row; column++) diagonal[column] += values[column] * values[column];
    }
    const data = alpha.data.map((value, at) => value / diagonal[Math.floor(at / alpha.shape[1])]);
    return { alpha, misses: { shape: alpha.shape, data } };
  }
}
