// For stacks of convolutions, all the texts of a batch lie end to end, with at least one empty row before each.
import {
  add,
  asRows,
  concat,
  constant,
  dimProduct,
  divide,
  gather,
  matmul,
  multiply,
  pad,
  range,
  reshape,
  slice,
  split,
  sqrt,
  subtract,
  sum,
  transpose,
  widthOf,
  withGradient,
  type Tensor,
} from '@covtinet/tensor/graph';
import type { PaddedTexts } from '../length-groups.js';
import { fanIn, ones, zeros, type Scope } from '../scope.js';
import { maxOverWords } from './recurrent.js';

const OFFSETS = [0, 1, 2];
const KERNEL = OFFSETS.length;
const EPSILON = 1e-5;

export class WordStrip {
  /** [rows, width] */
  readonly features: Tensor;
  /** [rows, 1]: 1 at words. */
  readonly #mask: Tensor;
  readonly #masks: Tensor[];
  /** [rows, 3]: each row between its neighbours. Past either end is the first row, which is empty. */
  readonly #windows: Tensor;

  constructor(groups: PaddedTexts[]) {
    this.#masks = groups.map(({ mask }) => pad(mask, 1, 1, 0));
    this.#mask = concat(
      this.#masks.map((mask) => asRows(reshape(mask, [...mask.shape, 1]))),
      0,
    );
    this.features = concat(
      groups.map(({ features }) => asRows(pad(features, 1, 1, 0))),
      0,
    );
    const [[rows], first] = [this.#mask.shape, constant(Int32Array.of(0))];
    const places = concat([first, range(rows), first], 0);
    // WebGPU cannot slice integers.
    this.#windows = gather(places, add(reshape(range(rows), [rows, 1]), constant(Int32Array.from(OFFSETS))));
  }

  /** A convolution over three words, which sees zeros past either end of a text. */
  convolve(scope: Scope, x: Tensor, filters: number, { bias = true } = {}): Tensor {
    const weight = scope.weight('weight', [KERNEL, filters, widthOf(x)], fanIn(KERNEL * widthOf(x)));
    const [rows, width] = x.shape;
    const windowsOf = (z: Tensor): Tensor => reshape(gather(z, this.#windows), [rows, KERNEL * widthOf(z)]);
    const mirrored = (taps: Tensor): Tensor =>
      concat(
        OFFSETS.toReversed().map((offset) => slice(taps, 0, offset, 1)),
        0,
      );
    const words = multiply(x, this.#mask);
    const taps = reshape(transpose(weight, [0, 2, 1]), [KERNEL * widthOf(x), filters]);
    // The gradient of a convolution is a convolution of dy with the mirrored kernel.
    const y = withGradient(matmul(windowsOf(words), taps), [words, weight], (dy) => {
      const slopes = windowsOf(multiply(dy, this.#mask));
      return [
        matmul(slopes, asRows(mirrored(weight))),
        mirrored(reshape(matmul(slopes, words, { transposeA: true }), [KERNEL, filters, width])),
      ];
    });
    return bias ? add(y, scope.weight('bias', [filters], zeros)) : y;
  }

  /** Batch normalisation (Ioffe and Szegedy 2015), over the words and not the padding, of a convolution's output. */
  normalize(scope: Scope, x: Tensor): Tensor {
    const shape = [widthOf(x)];
    const count = reshape(sum(this.#mask), []);
    const meanOf = (rows: Tensor): Tensor =>
      divide(reshape(matmul(this.#mask, rows, { transposeA: true }), shape), count);
    const centred = subtract(x, scope.statistic('mean', meanOf(x), zeros));
    const variance = add(scope.statistic('variance', meanOf(multiply(centred, centred)), ones), EPSILON);
    const [weight, bias] = [scope.weight('weight', shape, ones), scope.weight('bias', shape, zeros)];
    const gain = divide(weight, sqrt(variance));
    // With c the centred x: dx = gain · (dy − mean(dy) − c · mean(dy · c) / variance). `convolve` clears the empty rows.
    return withGradient(add(multiply(centred, gain), bias), [x, weight, bias], (dy) => {
      const [level, alignment] = [meanOf(dy), meanOf(multiply(dy, centred))];
      return [
        multiply(subtract(subtract(dy, level), multiply(centred, divide(alignment, variance))), gain),
        divide(multiply(alignment, count), sqrt(variance)),
        multiply(level, count),
      ];
    });
  }

  /** [rows, width] → [texts, width] */
  max(x: Tensor): Tensor {
    const rows = this.#masks.map(({ shape }) => dimProduct(shape));
    const pool = (part: Tensor, group: number): Tensor =>
      maxOverWords(reshape(part, [...this.#masks[group].shape, widthOf(x)]), this.#masks[group]);
    return concat(split(x, 0, rows).map(pool), 0);
  }
}
