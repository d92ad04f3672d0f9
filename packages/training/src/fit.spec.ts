import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { input, openBackend } from '@covtinet/tensor';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { Checkpoint, dense, fit, networkRunner, singleLabel } from './index.js';
import { rateFactor } from './schedule.js';

const scratch = scratchFolder();
const backend = await openBackend({ threads: 2 });

/** Logistic regression on points of the plane. */
const network = {
  collate: (points) => ({
    layout: 1,
    order: [...points.keys()],
    feeds: { points: { shape: [points.length, 2], data: Float32Array.from(points.flat()) } },
  }),
  logits: (scope) => dense(scope, scope.dropout('in', input('points', ['n', 2]), 0.1), 2),
};

function points(seed, count, rule = ([x, y]) => x > y) {
  const random = new Random(seed);
  const items = Array.from({ length: count }, () => [random.normal(), random.normal()]);
  return { items, targets: items.map((point) => [Number(rule(point))]) };
}

const job = {
  network,
  backend,
  objective: singleLabel([1, 1]),
  train: points(1, 100),
  valid: points(2, 100),
};
const options = { epochs: 6, batchSize: 16, learningRate: 0.1 };

test('it learns a separable task', async () => {
  const { history, bestEpoch } = await fit(job, options);
  expect(history[bestEpoch - 1].valid.score).toBeGreaterThan(0.93);
});

test('it stops early, and returns the weights of the best epoch', async () => {
  const valid = points(2, 100, ([x, y]) => x < y);
  const { history, bestEpoch, weights } = await fit(
    { ...job, valid },
    { ...options, epochs: 30, patience: 2, learningRate: 0.02 },
  );
  expect(history.length).toBe(bestEpoch + 2);
  const runner = networkRunner(network, backend, weights);
  const { score, loss } = job.objective.validate(await runner.logits(valid.items), valid.targets);
  expect(score).toBe(Math.max(...history.map((epoch) => epoch.valid.score)));
  expect(loss).toBeCloseTo(history[bestEpoch - 1].valid.loss, 5);
  await runner.dispose();
});

test.each([3, 7, 20])('a run stopped after step %i resumes to the same result', async (stop) => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done === stop && controller.abort(new Error('stop'));
  const open = () => Checkpoint.open(scratch(`run-${stop}`), { data: 1 }, { resume: true });
  await expect(
    fit({ ...job, checkpoint: await open(), signal: controller.signal, onProgress }, options),
  ).rejects.toThrow('stop');
  const steps = [];
  const resumed = await fit(
    { ...job, checkpoint: await open(), onProgress: ({ done }) => done && steps.push(done) },
    options,
  );
  expect(steps[0]).toBe(stop + 1);
  expect(resumed).toEqual(await fit(job, options));
});

test('a checkpoint is neither resumed with other settings nor lost by accident', async () => {
  await (await Checkpoint.open(scratch('kept'), { data: 1, seed: 1 })).write('fit', {});
  await expect(Checkpoint.open(scratch('kept'), { data: 1, seed: 2 }, { resume: true })).rejects.toThrow(
    'changed: seed.',
  );
  await expect(Checkpoint.open(scratch('kept'), { data: 1, seed: 1 })).rejects.toThrow('`resume`');
  expect((await Checkpoint.open(scratch('kept'), {}, { force: true })).empty).toBe(true);

  mkdirSync(scratch('theirs'));
  writeFileSync(scratch('theirs', 'notes.txt'), '');
  await expect(Checkpoint.open(scratch('theirs'), {}, { force: true })).rejects.toThrow('in the place of');
  expect(readdirSync(scratch('theirs'))).toEqual(['notes.txt']);
});

test('starting again, and finishing, remove only the files that a run made', async () => {
  await (await Checkpoint.open(scratch('shared'), { seed: 1 })).write('fit', {});
  for (const name of ['data.csv', 'mine.safetensors']) writeFileSync(scratch('shared', name), 'mine');
  const again = await Checkpoint.open(scratch('shared'), { seed: 2 }, { force: true });
  expect(await again.read('fit')).toBeUndefined();
  await again.write('fit', {});
  await again.remove();
  expect(readdirSync(scratch('shared'))).toEqual(['data.csv', 'mine.safetensors']);
});

test('a NaN loss is an error with a remedy', async () => {
  const train = { items: [[NaN, 1]], targets: [[0]] };
  await expect(fit({ ...job, train }, options)).rejects.toMatchObject({
    code: 'diverged',
    remedy: 'Lower `learningRate`.',
  });
});

test('the rate rises during warm-up, then follows its schedule, and no step is wasted at zero', () => {
  const factors = (schedule) => [0, 1, 2, 3, 4].map((step) => rateFactor(schedule, 0.2, step, 5));
  expect(factors('linear')).toEqual([0.5, 1, 0.75, 0.5, 0.25]);
  expect(factors('constant')).toEqual([0.5, 1, 1, 1, 1]);
  expect(factors('cosine')[3]).toBeCloseTo(0.5);
});
