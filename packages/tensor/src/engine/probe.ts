// A program that checks one engine, and prints {gflops} or {problem, remedy}. Usage: probe.js BACKEND DEVICE
import type { BackendOptions } from '@covtinet/core';
import { InputError } from '@covtinet/core';
import type { Backend } from '../backend.js';
import { multiply } from '../operations/elementwise.js';
import { input, parameter } from '../operations/leaves.js';
import { matmul } from '../operations/matmul.js';
import { sum } from '../operations/reductions.js';
import { openBackend } from './open-backend.js';

/** Large enough that a GPU's start-up does not hide its speed. */
const SIZE = 1024;

/** Adam's first step moves every weight by the learning rate, against its gradient. */
async function trainsRightly(backend: Backend): Promise<boolean> {
  const w = parameter('w', [2]);
  const trainer = backend.train({ weights: { w: { shape: [2], data: Float32Array.of(3, -4) } } });
  const update = { step: 1, learningRate: 1, rowLearningRate: 1, weightDecay: 0, clipNorm: 100 };
  const [{ loss, gradientNorm }] = await trainer.take([
    { passes: [{ loss: multiply(w, w), feeds: {} }], update },
  ]);
  const found = [loss, gradientNorm, ...(await trainer.state()).weights.w.data];
  await trainer.dispose();
  return [25, 10, 2, -3].every((expected, index) => Math.abs(found[index] - expected) < 1e-3);
}

/** Zero if the product is wrong. */
async function gflopsOf(backend: Backend): Promise<number> {
  const x = input('x', [SIZE, SIZE]);
  const program = await backend.compile([sum(matmul(matmul(x, x), x), [1])]);
  const feeds = { x: { shape: [SIZE, SIZE], data: new Float32Array(SIZE ** 2).fill(1 / SIZE) } };
  await program.run(feeds);
  const start = performance.now();
  const [{ data }] = await program.run(feeds);
  const gflops = (4 * SIZE ** 3) / (performance.now() - start) / 1e6;
  await program.dispose();
  return data.every((value) => Math.abs(value - 1) < 1e-2) ? gflops : 0;
}

try {
  const backend = await openBackend({ backend: process.argv[2], device: process.argv[3] } as BackendOptions);
  const gflops = (await trainsRightly(backend)) && (await gflopsOf(backend));
  process.stdout.write(
    JSON.stringify(
      gflops ? { gflops } : { problem: 'It gives wrong answers.', remedy: 'Update its driver.' },
    ),
  );
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  process.stdout.write(JSON.stringify({ problem: error.problem, remedy: error.remedy }));
}
