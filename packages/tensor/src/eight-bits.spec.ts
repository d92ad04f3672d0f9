import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import * as t from './index.js';

const [ROWS, WIDTH] = [300, 256];
const random = new Random('eight bits');
/** Each row is on a scale of its own, from 0.001 to 1000. */
const matrix = (rows) => ({
  shape: [rows, WIDTH],
  data: Float32Array.from(
    { length: rows * WIDTH },
    (_, at) => 10 ** ((Math.floor(at / WIDTH) % 7) - 3) * random.normal(),
  ),
});
const weights = { w: matrix(ROWS), small: matrix(3) };
const stored = t.toEightBits(weights);
const rowOf = ({ data, shape }, row) => [...data.subarray(row * shape[1], (row + 1) * shape[1])];
const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);

async function run(output, feeds, given = stored) {
  const program = await (await t.openBackend({ device: 'cpu', threads: 1 })).compile([output], given);
  return (await program.run(feeds).finally(program.dispose))[0];
}

test('a large matrix takes a byte a number, and comes back to within half a step of its row', () => {
  expect([stored.w.data.byteLength, stored.small]).toEqual([ROWS * WIDTH, weights.small]);
  const back = t.toFloats(stored);
  expect(Object.keys(back)).toEqual(['w', 'small']);
  for (let row = 0; row < ROWS; row++) {
    const exact = rowOf(weights.w, row);
    const errors = rowOf(back.w, row).map((value, at) => Math.abs(value - exact[at]));
    expect(Math.max(...errors)).toBeLessThan(Math.max(...exact.map(Math.abs)) / 253);
  }
});

test('an 8-bit product is near the exact one at every scale, and a row does not depend on its neighbours', async () => {
  const product = t.matmul(t.input('x', ['rows', WIDTH]), t.parameter('w', [ROWS, WIDTH]), {
    transposeB: true,
  });
  const x = matrix(8);
  x.data.fill(0, 7 * WIDTH);
  const found = await run(product, { x });
  for (let row = 0; row < 7; row++) {
    const a = rowOf(x, row);
    const errors = rowOf(found, row).map((value, column) => {
      const b = rowOf(weights.w, column);
      return Math.abs(value - dot(a, b)) / Math.sqrt(dot(a, a) * dot(b, b));
    });
    expect(Math.max(...errors)).toBeLessThan(0.004);
  }
  expect(rowOf(found, 7).map(Math.abs)).toEqual(Array(ROWS).fill(0));
  const alone = await run(product, { x: { shape: [1, WIDTH], data: x.data.slice(0, WIDTH) } });
  expect(rowOf(alone, 0)).toEqual(rowOf(found, 0));
});

test('products of the largest bytes do not overflow', async () => {
  const ones = (rows) => ({ shape: [rows, WIDTH], data: new Float32Array(rows * WIDTH).fill(1) });
  const product = t.matmul(t.input('x', [4, WIDTH]), t.parameter('w', [ROWS, WIDTH]), { transposeB: true });
  expect((await run(product, { x: ones(4) }, t.toEightBits({ w: ones(ROWS) }))).data[0]).toBeCloseTo(
    WIDTH,
    2,
  );
});

test('rows of an 8-bit table are the same on the host and in the graph', async () => {
  const rows = t.input('rows', [2], 'int32');
  const feeds = { rows: { shape: [2], data: Int32Array.of(299, 4) } };
  const expected = [299, 4].flatMap((row) => rowOf(t.toFloats(stored).w, row));
  expect([...(await run(t.parameterRows('w', WIDTH, rows), feeds)).data]).toEqual(expected);
  expect([...(await run(t.gather(t.parameter('w', [ROWS, WIDTH]), rows), feeds)).data]).toEqual(expected);
});

test('a matrix without its scales is a damaged model', () => {
  expect(() => t.toFloats({ w: stored.w })).toThrow(/"w" lacks its scales/);
});
