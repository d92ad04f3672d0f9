// Needs what tools/backends/set-up.sh installs: a software Vulkan driver, and tfjs built for the CPU.
import { beforeAll, describe, expect, test } from '@jest/globals';

import { exportOnnx, input, matmul, parameter } from '@covtinet/tensor';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compare, record } from '../../../tools/backends/compare.js';
import { cudaSupport, KERNELS } from '../../../tools/backends/cuda-kernels.js';
import { covtinet } from '../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { combineModels } from './index.js';

const path = scratchFolder();
const inTools = (name) => fileURLToPath(new URL(`../../../tools/${name}`, import.meta.url));
let reference;
beforeAll(async () => void (reference = await record('onnx', 'cpu', path('reference'))));

/** Records an engine, expects it to agree with the CPU, and gives the files that watch-sessions.cjs kept. */
async function agreeing(backend, device) {
  const watched = path(`watched-${device}`);
  mkdirSync(watched);
  const env = {
    WATCH_FOLDER: watched,
    NODE_OPTIONS: `--require "${inTools('backends/watch-sessions.cjs')}"`,
  };
  const found = await record(backend, device, path(device), { reference, env });
  const checks = await compare(found, reference);
  expect(checks.length).toBeGreaterThan(80);
  expect(checks.filter(({ agrees }) => !agrees)).toEqual([]);
  return { ...found, files: readdirSync(watched).map((name) => readFileSync(join(watched, name))) };
}

describe('operations, gradients, training and saved models agree with the CPU', () => {
  test('on tfjs, whose tensors are all freed and do not grow in number over 200 steps', async () => {
    const { tensorCounts } = await agreeing('tfjs', 'cpu');
    // The first four steps still compile graphs.
    const steady = tensorCounts.slice(2, -1);
    expect(steady).toEqual(Array(50).fill(steady[0]));
    expect([tensorCounts[0], tensorCounts.at(-1)]).toEqual([0, 0]);
  });

  test('on WebGPU, which leaves to the CPU only sums of extents and the turning of loops', async () => {
    const { files } = await agreeing('onnx', 'webgpu');
    const nodes = files
      .filter(({ length }) => length > 0)
      .flatMap((file) => JSON.parse(String(file)).map(({ args }) => args));
    const on = (provider) => nodes.filter((node) => node?.provider?.startsWith(provider));
    const isLight = ({ op_name: name, output_type_shape: [output] }) =>
      name === 'Scan' || (output.int64 ?? output.int32)?.every((extent) => extent <= 8);
    expect(on('CPU').filter((node) => !isLight(node))).toEqual([]);
    expect(on('WebGpu').map((node) => node.op_name)).toEqual(
      expect.arrayContaining(['Gemm', 'LSTM', 'Softmax']),
    );
  });

  test('in the graphs for CUDA, run here on the CPU, whose every operator has a CUDA kernel', async () => {
    const uses = (await agreeing('onnx', 'cuda')).files.flatMap((file) => [...cudaSupport(file)]);
    expect(uses.filter(([, supported]) => !supported)).toEqual([]);
    expect([...new Set(uses.map(([use]) => use.split('(')[0]))].sort()).toEqual(
      Object.keys(KERNELS.operators).sort(),
    );
    const { dependencies } = JSON.parse(readFileSync(inTools('../packages/tensor/package.json'), 'utf8'));
    expect(`^${KERNELS.version}`).toBe(dependencies['onnxruntime-node']);
  });
});

test('the kernel check notices an operator, or a type, that CUDA lacks', async () => {
  const weights = { w: { shape: [256, 256], data: new Float32Array(256 ** 2) } };
  const y = matmul(input('x', [1, 256]), parameter('w', [256, 256]), { transposeB: true });
  const integers = matmul(input('a', [1, 1], 'int32'), input('b', [1, 1], 'int32'));
  const uses = cudaSupport(await exportOnnx({ y, integers }, weights, { int8: true }));
  expect(uses.get('Gemm(int32,int32)')).toBe(false);
  expect(uses.get('Abs(float)')).toBe(false);
  expect(uses.get('Mul(float,float)')).toBe(true);
});

test('doctor finds the software adapter usable, and auto does not take it', () => {
  const { engines } = JSON.parse(covtinet(['doctor', '--json']).stdout);
  expect(engines.map(({ backend, device, usable, chosen }) => [backend, device, usable, chosen])).toEqual([
    ['onnx', 'cuda', false, false],
    ['onnx', 'webgpu', true, false],
    ['onnx', 'cpu', true, true],
    ['tfjs', 'cuda', false, false],
    ['tfjs', 'cpu', true, true],
  ]);
});

test.each([
  ['--device', 'webgpu'],
  ['--backend', 'tfjs'],
])('the members of an ensemble predict side by side with %s %s', async (...flags) => {
  const [members, out] = [
    ['cnn', 'bilstm', 'bert'].map((name) => join(reference.folder, name)),
    path(flags[1] + '-vote'),
  ];
  await combineModels(members, out, { rule: 'average' });
  const scores = (...more) => {
    const { stdout, status } = covtinet(['predict', out, '--json', ...more], {
      input: 'goal rain\nrice\n'.repeat(50),
    });
    expect(status).toBe(0);
    return stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).scores.sport);
  };
  expect(scores(...flags)).toEqual(scores().map((score) => expect.closeTo(score, 4)));
});
