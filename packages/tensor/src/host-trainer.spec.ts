import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import * as t from './index.js';

const backend = await t.openBackend({ threads: 1 });
const UPDATE = { learningRate: 0.1, rowLearningRate: 0.2, weightDecay: 0.5, clipNorm: 3 };

/** AdamW for one number, as Loshchilov and Hutter write it. */
function plainAdamW(state, gradient, step, rate, decay) {
  state.m = 0.9 * state.m + 0.1 * gradient;
  state.v = 0.999 * state.v + 0.001 * gradient ** 2;
  const [m, v] = [state.m / (1 - 0.9 ** step), state.v / (1 - 0.999 ** step)];
  state.w -= rate * (decay * state.w + m / (Math.sqrt(v) + 1e-8));
}

const worstGap = (data, states) => Math.max(...states.map(({ w }, index) => Math.abs(w - data[index])));

// 16,391 spans two pieces of the kernel and ends off a multiple of four.
test.each([
  [3, true],
  [16_391, false],
])('%i weights follow AdamW with clipping (decay: %s)', async (size, decay) => {
  const random = new Random(size);
  const data = new Float32Array(size).map(() => random.normal());
  const states = [...data].map((w) => ({ w, m: 0, v: 0 }));
  const trainer = backend.train({ weights: { w: { shape: [size], data } } });
  const loss = t.sum(t.multiply(t.parameter('w', [size], { decay }), t.input('slope', [size])));
  for (let step = 1; step <= 5; step++) {
    const slope = new Float32Array(size).map(() => step * random.normal());
    const norm = Math.sqrt(slope.reduce((total, value) => total + value ** 2, 0));
    const passes = [{ loss, feeds: { slope: { shape: [size], data: slope } } }];
    const [result] = await trainer.take([{ passes, update: { ...UPDATE, step } }]);
    expect(result.gradientNorm / norm).toBeCloseTo(1, 4);
    states.forEach((state, index) =>
      plainAdamW(state, slope[index] * Math.min(1, 3 / norm), step, 0.1, decay ? 0.5 : 0),
    );
  }
  expect(worstGap((await trainer.state()).weights.w.data, states)).toBeLessThan(1e-5);
  await trainer.dispose();
});

test('a table changes only at the rows that were read, and a negative row reads zeros', async () => {
  const data = Float32Array.of(1, 2, 3, 4, 5, 6);
  const trainer = backend.train({ weights: { table: { shape: [3, 2], data } } });
  const rows = t.parameterRows('table', 2, t.input('rows', ['n'], 'int32'));
  const feeds = { rows: { shape: [3], data: Int32Array.of(2, -1, 0) } };
  expect([...(await trainer.run(rows, feeds)).data]).toEqual([5, 6, 0, 0, 1, 2]);
  await trainer.take([{ passes: [{ loss: t.sum(rows), feeds }], update: { ...UPDATE, step: 1 } }]);
  const states = [...data].map((w) => ({ w, m: 0, v: 0 }));
  for (const index of [0, 1, 4, 5]) plainAdamW(states[index], 1, 1, 0.2, 0.5);
  expect(worstGap((await trainer.state()).weights.table.data, states)).toBeLessThan(1e-5);
  await trainer.dispose();
});

test('a NaN loss and gradient are reported', async () => {
  const trainer = backend.train({ weights: { w: { shape: [1], data: Float32Array.of(7) } } });
  const passes = [{ loss: t.multiply(t.parameter('w', [1]), NaN), feeds: {} }];
  const [result] = await trainer.take([{ passes, update: { ...UPDATE, step: 1 } }]);
  expect(result).toEqual({ loss: NaN, gradientNorm: NaN });
  await trainer.dispose();
});

test('importing the package turns ONNX Runtime’s telemetry off', async () => {
  const { spawnSync } = await import('node:child_process');
  const script = `await import('@covtinet/tensor'); console.log(process.env.ORT_DISABLE_TELEMETRY)`;
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: '' };
  expect(String(spawnSync(process.execPath, ['--input-type=module', '-e', script], { env }).stdout)).toBe(
    '1\n',
  );
});
