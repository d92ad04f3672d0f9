import { InputError } from '@covtinet/core';
import { inSteps } from '../in-steps.js';
import { openKernel } from '../kernels.js';
import { roundUp, widthOf } from '../padding.js';

/** A row's components are `(row - mean) · basis`. */
export interface Pca {
  mean: Float32Array;
  /** [dim, components], orthonormal columns by falling variance. Each column's largest entry is positive. */
  basis: Float32Array;
}

/** Rows whose products are summed in single precision, before being added up in double. */
const CHUNK = 256;
/** The eigendecomposition takes time in proportion to dim³: about a minute here. */
const MAX_DIM = 2048;

/** Principal components of row-major `rows`. A row of weight 2 counts as if it came twice. */
export async function fitPca(
  rows: Float32Array,
  dim: number,
  components: number,
  weights?: ArrayLike<number>,
): Promise<Pca> {
  const count = rows.length / dim;
  if (dim > MAX_DIM)
    throw new InputError('too-large', `PCA takes ${MAX_DIM} dimensions at most, not ${dim}.`);
  if (!Number.isInteger(components) || components < 1 || components > dim) {
    throw new InputError('bad-option', `PCA can keep 1 to ${dim} components, not ${components}.`);
  }
  const weight = weights ? Float64Array.from(weights) : new Float64Array(Math.floor(count)).fill(1);
  const total = weight.reduce((sum, value) => sum + value, 0);
  if (weight.length !== count || !(total > 0) || weight.some((value) => value < 0)) {
    throw new InputError(
      'bad-data',
      'PCA needs whole rows, each with a weight of 0 or more and one above 0.',
    );
  }
  const share = weight.map((value) => value / total);
  const mean = new Float64Array(dim);
  for (let row = 0; row < count; row++) {
    for (let column = 0; column < dim; column++) mean[column] += share[row] * rows[row * dim + column];
  }
  if (!mean.every(Number.isFinite)) throw new InputError('bad-data', 'PCA cannot take NaN or infinity.');

  const { EigenvalueDecomposition } = await import('ml-matrix');
  const matrix = await covariance(rows, mean, share);
  // The eigenvectors are columns, by rising eigenvalue.
  const { eigenvectorMatrix } = new EigenvalueDecomposition(matrix, { assumeSymmetric: true });
  const basis = new Float32Array(dim * components);
  for (let component = 0; component < components; component++) {
    const axis = eigenvectorMatrix.getColumn(dim - 1 - component);
    const sign = Math.sign(axis.reduce((most, value) => (Math.abs(value) > Math.abs(most) ? value : most)));
    axis.forEach((value, column) => (basis[column * components + component] = sign * value));
  }
  return { mean: Float32Array.from(mean), basis };
}

/** Xᵀ·X, where X's rows are centred and scaled by the root of their share. Only one triangle is computed. */
async function covariance(rows: Float32Array, mean: Float64Array, share: Float64Array): Promise<number[][]> {
  const dim = mean.length;
  const { kernel, buffer, at } = openKernel('products', {
    columns: 4 * widthOf(dim) * CHUNK,
    out: 8 * widthOf(dim),
  });
  const columns = new Float32Array(buffer, at.columns, dim * CHUNK);
  const out = new Float32Array(buffer, at.out, 2 * widthOf(dim));
  const sums = new Float64Array(roundUp(dim, 2) * dim);
  const total = Math.ceil(share.length / CHUNK);
  await inSteps({ stage: 'Fitting PCA', unit: 'chunks', total, step: 1 }, {}, (chunk) => {
    const first = chunk * CHUNK;
    if (first + CHUNK > share.length) columns.fill(0);
    for (let row = first; row < Math.min(share.length, first + CHUNK); row++) {
      const scale = Math.sqrt(share[row]);
      for (let column = 0; column < dim; column++) {
        columns[column * CHUNK + row - first] = scale * (rows[row * dim + column] - mean[column]);
      }
    }
    for (let i = 0; i < dim; i += 2) {
      const reach = roundUp(i + 2, 4);
      kernel.dots(at.columns + 4 * i * CHUNK, 2, at.columns, reach, CHUNK, at.out);
      for (let j = 0; j < Math.min(dim, i + 2); j++) {
        sums[i * dim + j] += out[j];
        sums[(i + 1) * dim + j] += out[reach + j];
      }
    }
  });
  return Array.from(mean, (_, i) => Array.from(mean, (_, j) => sums[Math.max(i, j) * dim + Math.min(i, j)]));
}

/** A function from a row to its components. Each call overwrites the last result. */
export function projector({ mean, basis }: Pca): (row: Float32Array) => Float32Array {
  const [dim, width] = [mean.length, widthOf(mean.length)];
  const components = basis.length / dim;
  const axes = roundUp(components, 4);
  const { kernel, buffer, at } = openKernel('products', {
    row: 8 * width,
    axes: 4 * axes * width,
    out: 8 * axes,
  });
  const transposed = new Float32Array(buffer, at.axes, axes * width);
  basis.forEach(
    (value, index) => (transposed[(index % components) * width + Math.floor(index / components)] = value),
  );
  const centred = new Float32Array(buffer, at.row, dim);
  const out = new Float32Array(buffer, at.out, components);
  return (row) => {
    for (let column = 0; column < dim; column++) centred[column] = row[column] - mean[column];
    kernel.dots(at.row, 1, at.axes, axes, width, at.out);
    return out;
  };
}
