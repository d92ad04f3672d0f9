import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { input, openBackend } from '@covtinet/tensor';
import { groupByLength, lengthGroups, Scope } from '@covtinet/training';
import { fuse, fusionOptions } from './index.js';

const backend = await openBackend({ threads: 1 });
const random = new Random('fusion');
const table = (width) =>
  Array.from({ length: 5 }, () => Array.from({ length: width }, () => random.normal()));
const [first, second] = [table(4), table(4)];
const TEXT = [3, 0, 3];

/** The fused vector of each word of `TEXT`, which shares its batch with a longer text, and the weights that were used. */
async function fused(tables, options, pca) {
  const scope = new Scope();
  const inputs = tables.map(([{ length }], at) => input(`vectors${at}`, ['words', length]));
  const [output] = fuse(scope, inputs, lengthGroups(1), { ...fusionOptions.parse(options), pca });
  const weights = scope.initialWeights(1);
  const { feeds, order } = groupByLength([TEXT, [1, 2, 4, 4, 1]], 1);
  tables.forEach(
    (rows, at) =>
      (feeds[`vectors${at}`] = { shape: [5, rows[0].length], data: Float32Array.from(rows.flat()) }),
  );
  const program = await backend.compile([output], weights);
  const [{ data, shape }] = await program.run(feeds);
  await program.dispose();
  const [, length, width] = shape;
  const start = (place) => (order.indexOf(0) * length + place) * width;
  return { rows: TEXT.map((_, place) => [...data.subarray(start(place), start(place) + width)]), weights };
}

const near = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 4)));
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const PLAIN = { positionEncoding: false, attention: false };
const sinusoid = (place) => [Math.sin(place), Math.cos(place), Math.sin(place / 100), Math.cos(place / 100)];

test('the fusions are the mean, the concatenation, and its projection', async () => {
  const joined = TEXT.map((word) => [...first[word], ...second[word]]);
  expect((await fused([first, second], PLAIN)).rows).toEqual(
    near(TEXT.map((word) => first[word].map((value, at) => (value + second[word][at]) / 2))),
  );
  expect((await fused([first, second], { ...PLAIN, fusion: 'concat' })).rows).toEqual(near(joined));
  const basis = Float32Array.from({ length: 16 }, (_, at) => Number(at === 0 || at === 15));
  const { rows } = await fused(
    [first, second],
    { ...PLAIN, fusion: 'pca' },
    { mean: new Float32Array(8).fill(1), basis },
  );
  expect(rows).toEqual(near(joined.map((row) => [row[0] - 1, row[7] - 1])));
});

test('position encoding adds the sinusoids of Eq. 11', async () => {
  const { rows } = await fused([first], { attention: false });
  expect(rows).toEqual(
    near(TEXT.map((word, place) => first[word].map((value, at) => value + sinusoid(place)[at]))),
  );
});

test('attention is that of Eq. 12, and padding gets none of it', async () => {
  const { rows, weights } = await fused([first], {});
  const placed = TEXT.map((word, place) => first[word].map((value, at) => value + sinusoid(place)[at]));
  const [queries, keys, values] = ['query', 'key', 'value'].map((part) => {
    const { data } = weights[`branch.0.attention.${part}.weight`];
    return placed.map((x) => [0, 1, 2, 3].map((row) => dot(x, data.subarray(4 * row, 4 * row + 4))));
  });
  const expected = placed.map((x, place) => {
    const odds = keys.map((key) => Math.exp(dot(queries[place], key) / 2));
    const summed = x.map(
      (value, at) =>
        value +
        dot(
          odds,
          values.map((row) => row[at]),
        ) /
          odds.reduce((a, b) => a + b),
    );
    const centred = summed.map((value) => value - summed.reduce((a, b) => a + b) / 4);
    return centred.map((value) => value / Math.sqrt(dot(centred, centred) / 4 + 1e-5));
  });
  expect(rows).toEqual(near(expected));
});
