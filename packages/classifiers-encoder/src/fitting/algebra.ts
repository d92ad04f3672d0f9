// Dense linear algebra in which all the cubic work is matrix products, so that the back end does it.
import { input, matmul, type Backend, type Program } from '@covtinet/tensor';
import type { Matrix } from '../scoring/likeness.js';

/** A block this small is factored by plain loops, in double precision. */
const SMALLEST_BLOCK = 96;

export const zeroMatrix = (rows: number, columns: number): Matrix => ({
  shape: [rows, columns],
  data: new Float32Array(rows * columns),
});

export const rowOf = ({ shape: [, width], data }: Matrix, row: number): Float32Array =>
  data.subarray(row * width, (row + 1) * width);

export function blockOf(
  matrix: Matrix,
  [top, bottom]: number[],
  [left, right] = [0, matrix.shape[1]],
): Matrix {
  const block = zeroMatrix(bottom - top, right - left);
  for (let row = top; row < bottom; row++)
    rowOf(block, row - top).set(rowOf(matrix, row).subarray(left, right));
  return block;
}

export function rowsAt(matrix: Matrix, rows: readonly number[]): Matrix {
  const picked = zeroMatrix(rows.length, matrix.shape[1]);
  rows.forEach((row, place) => rowOf(picked, place).set(rowOf(matrix, row)));
  return picked;
}

export function placeBlock(matrix: Matrix, block: Matrix, top: number, left: number): void {
  for (let row = 0; row < block.shape[0]; row++) rowOf(matrix, top + row).set(rowOf(block, row), left);
}

/** a += factor · b */
export function addTo({ data: a }: Matrix, { data: b }: Matrix, factor = 1): void {
  for (let at = 0; at < a.length; at++) a[at] += factor * b[at];
}

function smallInverseFactor({ shape: [size], data }: Matrix): Matrix {
  const lower = new Float64Array(size * size);
  const inverse = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = data[row * size + column];
      for (let k = 0; k < column; k++) rest -= lower[row * size + k] * lower[column * size + k];
      // Rounding can take a tiny pivot below zero.
      lower[row * size + column] =
        row === column ? Math.sqrt(Math.max(rest, 1e-6)) : rest / lower[column * size + column];
    }
    for (let column = 0; column <= row; column++) {
      let rest = Number(row === column);
      for (let k = column; k < row; k++) rest -= lower[row * size + k] * inverse[k * size + column];
      inverse[row * size + column] = rest / lower[row * size + row];
    }
  }
  return { shape: [size, size], data: Float32Array.from(inverse) };
}

type Form = 'ab' | 'abT' | 'aTb';

export class Algebra implements AsyncDisposable {
  readonly #programs = new Map<Form, Promise<Program>>();

  constructor(
    private readonly backend: Backend,
    private readonly signal?: AbortSignal,
  ) {}

  /** a·b, a·bᵀ or aᵀ·b */
  async product(form: Form, a: Matrix, b: Matrix): Promise<Matrix> {
    this.signal?.throwIfAborted();
    const program = await this.#programs.getOrInsertComputed(form, () => {
      const sides = { transposeA: form === 'aTb', transposeB: form === 'abT' };
      const left = input('a', sides.transposeA ? ['inner', 'rows'] : ['rows', 'inner']);
      const right = input('b', sides.transposeB ? ['columns', 'inner'] : ['inner', 'columns']);
      return this.backend.compile([matmul(left, right, sides)]);
    });
    return (await program.run({ a, b }))[0] as Matrix;
  }

  /**
   * The lower triangular W with Wᵀ·W = A⁻¹, for a symmetric positive definite A: the inverse of its Cholesky factor.
   * With A = [[A₁, Bᵀ], [B, A₂]] and C = B·W₁ᵀ, it is [[W₁, 0], [−W₂·C·W₁, W₂]], where W₂ is that of A₂ − C·Cᵀ.
   */
  async inverseFactor(matrix: Matrix): Promise<Matrix> {
    const [size] = matrix.shape;
    if (size <= SMALLEST_BLOCK) return smallInverseFactor(matrix);
    const half = size >> 1;
    const first = await this.inverseFactor(blockOf(matrix, [0, half], [0, half]));
    const coupling = await this.product('abT', blockOf(matrix, [half, size], [0, half]), first);
    const rest = blockOf(matrix, [half, size], [half, size]);
    addTo(rest, await this.product('abT', coupling, coupling), -1);
    const second = await this.inverseFactor(rest);
    const corner = await this.product('ab', second, await this.product('ab', coupling, first));
    for (let at = 0; at < corner.data.length; at++) corner.data[at] *= -1;
    const factor = zeroMatrix(size, size);
    placeBlock(factor, first, 0, 0);
    placeBlock(factor, corner, half, 0);
    placeBlock(factor, second, half, half);
    return factor;
  }

  /** A⁻¹·b, from A's `inverseFactor`. */
  async solve(factor: Matrix, b: Matrix): Promise<Matrix> {
    return this.product('aTb', factor, await this.product('ab', factor, b));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const program of this.#programs.values()) await (await program).dispose();
  }
}
