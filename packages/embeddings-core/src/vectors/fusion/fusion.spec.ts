import { describe, expect, it } from '@jest/globals';
import { listVectors, noise, rowsOf, subwordVectors, vectorsOf } from '../../../../../tools/jest/vectors.js';
import { cosine, similarity } from '../queries/similarity.js';
import { fuseVectors } from './fuse-vectors.js';
import { fitPca } from './pca.js';

const near = (values: Iterable<number>) => [...values].map((value) => expect.closeTo(value, 4));

describe('fitPca', () => {
  it('finds the axes of a tilted cross, the longer first', async () => {
    const rows = Float32Array.of(7, 9, -5, -7, 5, -2, -3, 4);
    const { mean, basis } = await fitPca(rows, 2, 2);
    expect([[...mean], [...basis]]).toEqual([near([1, 1]), near([0.6, 0.8, 0.8, -0.6])]);
  });

  it('counts a weight as repeats, across chunks', async () => {
    const rows = noise(300 * 7, 'rows');
    const weights = Array.from({ length: 300 }, (_, row) => row % 3);
    const repeated = weights.flatMap((weight, row) =>
      Array(weight)
        .fill([...rows.subarray(7 * row, 7 * row + 7)])
        .flat(),
    );
    const [weighted, plain] = [
      await fitPca(rows, 7, 3, weights),
      await fitPca(Float32Array.from(repeated), 7, 3),
    ];
    expect([...weighted.basis]).toEqual(near(plain.basis));
  });

  it('refuses what it cannot fit', async () => {
    await expect(fitPca(new Float32Array(4), 2, 3)).rejects.toThrow(/1 to 2 components/);
    await expect(fitPca(new Float32Array(0), 2, 1)).rejects.toThrow(/whole rows/);
    await expect(fitPca(Float32Array.of(1, NaN), 2, 1)).rejects.toThrow(/NaN/);
  });
});

describe('fuseVectors', () => {
  const one = vectorsOf([
    ['a', [30, 40]],
    ['b', [2, 0]],
  ]);
  const other = vectorsOf([
    ['c', [0, -5]],
    ['a', [0, 0.1]],
  ]);

  it('averages and joins unit vectors over every source’s words', async () => {
    expect(rowsOf(await fuseVectors([one, other]))).toEqual([
      ['a', near([0.3, 0.9])],
      ['c', near([0, -0.5])],
      ['b', near([0.5, 0])],
    ]);
    expect([...(await fuseVectors([one, other], { method: 'concat' })).get('a')!]).toEqual(
      near([0.6, 0.8, 0, 1]),
    );
  });

  it('fills a missing word from subwords', async () => {
    const model = subwordVectors(['টিকা'], { dim: 4, buckets: 1000 });
    const fused = await fuseVectors([model, vectorsOf([['টিকাদান', [1]]])], { method: 'concat' });
    expect(cosine(fused.get('টিকাদান')!.slice(0, 4), model.get('টিকাদান'))).toBeCloseTo(1, 5);
  });

  it('keeps all distances under PCA when a source is only repeated', async () => {
    const source = listVectors(200, 6);
    const fused = await fuseVectors([source, source], { method: 'pca' });
    const [a, b] = [fused.get('w1')!, fused.get('w2')!];
    expect(fused.dim).toBe(6);
    // Unit vectors lie 2 - 2 cos apart, squared, in each copy.
    expect(Math.hypot(...a.map((value, at) => value - b[at])) ** 2).toBeCloseTo(
      4 - 4 * similarity(source, 'w1', 'w2'),
      4,
    );
  });

  it('projects a wider source before averaging', async () => {
    const narrow = listVectors(50, 4);
    const fused = await fuseVectors([narrow, listVectors(40, 9, 1)]);
    expect(fused.dim).toBe(4);
    expect(cosine(fused.get('w45')!, narrow.get('w45'))).toBeCloseTo(1, 5);
  });
});
