import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import * as t from '@covtinet/tensor';
import * as fc from 'fast-check';
import { Scope } from '../scope.js';
import { convolveAndPool } from './convolve-and-pool.js';

const [KERNELS, FILTERS, WIDTH] = [[1, 3], 4, 5];

/** The same layer from plain operations, so that its gradient is derived for it. */
function plainForm(scope, x, mask) {
  const column = t.reshape(mask, ['n', 'length', 1]);
  const words = t.pad(t.multiply(x, column), 1, 0, 2);
  const pooled = KERNELS.map((size, index) => {
    const weight = scope.weight(`${index}.weight`, [size, FILTERS, WIDTH]);
    const taps = [...Array(size).keys()].map((offset) =>
      t.matmul(t.slice(words, 1, offset, 'length'), t.asRows(t.slice(weight, 0, offset, 1)), {
        transposeB: true,
      }),
    );
    const responses = t.addAll([
      ...taps,
      scope.weight(`${index}.bias`, [FILTERS]),
      t.multiply(t.subtract(column, 1), 1e6),
    ]);
    return t.asRows(t.max(responses, 1));
  });
  return t.concat(pooled, 1);
}

test('values and gradients equal those of the plain form', async () => {
  const scope = new Scope();
  const [x, mask] = [t.input('x', ['n', 'length', WIDTH]), t.input('mask', ['n', 'length'])];
  const forms = [
    convolveAndPool(scope, x, mask, { kernels: KERNELS, filters: FILTERS }),
    plainForm(scope, x, mask),
  ];
  const backend = await t.openBackend({ threads: 2 });
  const targets = [x, ...t.parametersOf(forms[1])];
  const [fast, plain] = await Promise.all(
    forms.map((y) =>
      backend.compile([y, ...t.gradients(t.multiply(y, y), targets)], scope.initialWeights(1)),
    ),
  );
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1 }),
    fc.nat(),
    async (lengths, seed) => {
      const [random, shape] = [new Random(seed), [lengths.length, Math.max(...lengths)]];
      const flags = lengths.flatMap((length) => [...Array(shape[1]).keys()].map((at) => Number(at < length)));
      const feeds = {
        x: {
          shape: [...shape, WIDTH],
          data: new Float32Array(flags.length * WIDTH).map(() => random.normal()),
        },
        mask: { shape, data: Float32Array.from(flags) },
      };
      const [actual, expected] = [await fast.run(feeds), await plain.run(feeds)].map((values) =>
        values.flatMap(({ data }) => [...data]),
      );
      expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 4)));
    },
  );
  await fc.assert(property, { numRuns: 20 });
  await Promise.all([fast.dispose(), plain.dispose()]);
});
