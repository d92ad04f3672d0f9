// Brings the student within its bytes: it learns with every n-gram, keeps those that did the most, learns again, and is
// then pruned as far as it must be.
import { columnMoments, compactPlanes, type SparseRows } from '@covtinet/classifiers-classic/fitting';
import type { NamedArrays, ShapedArray } from '@covtinet/core';
import { keepBest, type StudentFeatures } from './student-features.js';

/** An n-gram's hash and its step. */
const NGRAM_BYTES = 5;
/** With more labels than this, an n-gram keeps only its largest weights, in about as many bytes. */
const MOST_WEIGHT_BYTES = 28;
/** The first fit holds at most this many weights, of the n-grams that occur most. */
const MOST_WEIGHTS = 2 ** 26;
/** The shares of the weights' energy that pruning is allowed, until the model fits. */
const LOSSES = [0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.4, 0.55, 0.7, 0.85, 1];

type Fit = (rows: SparseRows) => ShapedArray<Float32Array>;

/** The fewest bytes in which `count` n-grams fit. */
export const bytesFor = (count: number, planes: number): number =>
  count * (NGRAM_BYTES + Math.min(planes, MOST_WEIGHT_BYTES));

/** The n-grams that `bytes` have room for. */
export function chooseFeatures(
  all: StudentFeatures,
  planes: number,
  bytes: number,
  fit: Fit,
): StudentFeatures {
  const room = Math.floor(bytes / bytesFor(1, planes));
  const tried = Math.floor(MOST_WEIGHTS / Math.max(4, planes));
  const features = all.rows.width > tried ? keepBest(all, columnMoments(all.rows).squares, tried) : all;
  const { width } = features.rows;
  if (width <= room) return features;
  const { data } = fit(features.rows);
  const energies = columnMoments(features.rows).squares.map((square, column) => {
    let total = 0;
    for (let plane = 0; plane < planes; plane++) total += data[plane * (width + 1) + column] ** 2;
    return total * square;
  });
  return keepBest(features, energies, room);
}

/** The learner's part, for the features without their gains. With the hashes, it takes at most `bytes`. */
export function packWeights(
  { rows, gains, hashes }: StudentFeatures,
  { shape, data }: ShapedArray<Float32Array>,
  bytes: number,
): NamedArrays {
  const planes = { shape, data: data.map((weight, at) => weight * (gains[at % shape[1]] ?? 1)) };
  const { means, squares } = columnMoments(rows);
  const moments = {
    means: means.map((mean, column) => mean / gains[column]),
    squares: squares.map((square, column) => square / gains[column] ** 2),
  };
  const fits = ({ steps, codes, starts, gaps }: NamedArrays): boolean =>
    [steps, codes, starts, gaps].reduce(
      (total, array) => total + (array?.data.byteLength ?? 0),
      hashes.byteLength,
    ) <= bytes;
  // With every weight pruned, 9 bytes an n-gram are left, and there was room for more.
  return LOSSES.values()
    .map((loss) => compactPlanes(planes, moments, loss))
    .find(fits)!;
}
