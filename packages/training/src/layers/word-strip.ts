// For stacks of convolutions, all the texts of a batch lie end to end, with at least one empty row after each.
import {
  add,
  addProduct,
  asRows,
  concat,
  constant,
  dimProduct,
  divide,
  matmul,
  multiply,
  pad,
  reshape,
  slice,
  split,
  sqrt,
  subtract,
  sum,
  widthOf,
  type Tensor,
} from '@covtinet/tensor';
import { fanIn, ones, zeros, type Scope } from '../scope.js';
import { maxOverWords } from './recurrent.js';

const KERNEL = 3;
const EPSILON = 1e-5;

export class WordStrip {
  /** [rows, width] */
  readonly features: Tensor;
  /** [rows, 1]: 1 at words. */
  readonly #mask: Tensor;
  readonly #masks: Tensor[];

  constructor(groups: { features: Tensor; mask: Tensor }[]) {
    this.#masks = groups.map(({ mask }) => pad(mask, 1, 0, 1));
    this.#mask = concat(
      this.#masks.map((mask) => asRows(reshape(mask, [...mask.shape, 1]))),
      0,
    );
    this.features = concat(
      groups.map(({ features }) => asRows(pad(features, 1, 0, 1))),
      0,
    );
  }

  /** A convolution over three words, which sees zeros past either end of a text. */
  convolve(scope: Scope, x: Tensor, filters: number, { bias = true } = {}): Tensor {
    const weight = scope.weight('weight', [KERNEL, filters, widthOf(x)], fanIn(KERNEL * widthOf(x)));
    const words = pad(multiply(x, this.#mask), 0, 1, 1);
    let total = bias ? scope.weight('bias', [filters], zeros) : constant(Float32Array.of(0), []);
    for (let offset = 0; offset < KERNEL; offset++)
      total = addProduct(total, slice(words, 0, offset, x.shape[0]), asRows(slice(weight, 0, offset, 1)), {
        transposeB: true,
      });
    return total;
  }

  /** Batch normalisation (Ioffe and Szegedy 2015), over the words and not the padding. */
  normalize(scope: Scope, x: Tensor): Tensor {
    const shares = divide(this.#mask, sum(this.#mask));
    const meanOf = (rows: Tensor): Tensor =>
      reshape(matmul(shares, rows, { transposeA: true }), [widthOf(x)]);
    const centred = subtract(x, scope.statistic('mean', meanOf(x), zeros));
    const variance = scope.statistic('variance', meanOf(multiply(centred, centred)), ones);
    const gain = divide(scope.weight('weight', [widthOf(x)], ones), sqrt(add(variance, EPSILON)));
    return add(multiply(centred, gain), scope.weight('bias', [widthOf(x)], zeros));
  }

  /** [rows, width] → [texts, width] */
  max(x: Tensor): Tensor {
    const rows = this.#masks.map(({ shape }) => dimProduct(shape));
    const pool = (part: Tensor, group: number): Tensor =>
      maxOverWords(reshape(part, [...this.#masks[group].shape, widthOf(x)]), this.#masks[group]);
    return concat(split(x, 0, rows).map(pool), 0);
  }
}
