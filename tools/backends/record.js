// Runs every operation and its gradients, the optimiser, and a few steps of every architecture on one engine, and
// writes the numbers to record.json. Usage: record.js BACKEND DEVICE FOLDER [MODELS]
// That and the models are saved in FOLDER. Those of MODELS, which another engine saved, are asked to predict too.
import { load, train } from '@covtinet/classify';
import { Random } from '@covtinet/core';
import * as t from '@covtinet/tensor';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { differentiable, spreadValues } from '../jest/operations.js';
import { topicExamples } from '../jest/topics.js';
import { architectures, scoresOf } from './architectures.js';

const [name, device, folder, others] = process.argv.slice(2);
// With one thread, word vectors come out the same in every run.
const engine = { backend: name, device, threads: 1 };
const backend = await t.openBackend(engine);
const numbers = {};
const flat = (values) => values.flatMap(({ data }) => [...data]);

for (const [operation, [shapes, apply]] of Object.entries(differentiable(t))) {
  const inputs = shapes.map((shape, index) => t.input(`x${index}`, shape));
  const y = apply(...inputs);
  const weights = t.derived(y.shape, 'float32', [], ({ extent }) =>
    spreadValues(new Random(1), y.shape.map(extent)),
  );
  const program = await backend.compile([y, ...t.gradients(t.multiply(y, weights), inputs)]);
  const random = new Random(operation);
  const feeds = shapes.map((shape, index) => [
    `x${index}`,
    spreadValues(
      random,
      shape.map((dim) => ({ n: 3, m: 2 })[dim] ?? dim),
    ),
  ]);
  numbers[`operation ${operation}`] = flat(await program.run(Object.fromEntries(feeds)));
  await program.dispose();
}

/** Steps of two passes, with two graphs, on a decayed matrix, an undecayed bias and some rows of a table. */
async function optimize(steps, afterEach) {
  const random = new Random('optimiser');
  const shapes = { table: [9, 4], matrix: [4, 3], bias: [3] };
  const weights = Object.fromEntries(
    Object.entries(shapes).map(([key, shape]) => [key, spreadValues(random, shape)]),
  );
  const rows = t.parameterRows('table', 4, t.input('rows', ['n'], 'int32'));
  const y = t.addProduct(
    t.parameter('bias', [3], { decay: false }),
    t.dropout(rows, 0.2, 'rows'),
    t.parameter('matrix', [4, 3]),
  );
  const losses = [t.multiply(y, y), t.tanh(y)];
  const trainer = backend.train({ weights });
  const results = [];
  for (let first = 1; first <= steps; first += 4) {
    const planned = [0, 1, 2, 3].map((ahead) => ({
      passes: [0, 1].map((pass) => {
        const data = Int32Array.from(
          random.shuffle([-1, 0, 1, 2, 3, 4, 5, 6, 7]).slice(0, 1 + random.below(4)),
        );
        return {
          loss: losses[random.below(2)],
          feeds: { rows: { shape: [data.length], data } },
          seed: `${first + ahead} ${pass}`,
        };
      }),
      update: {
        step: first + ahead,
        learningRate: 0.01,
        rowLearningRate: 0.02,
        weightDecay: 0.5,
        clipNorm: 3,
      },
    }));
    results.push(...(await trainer.take(planned)).flatMap(Object.values));
    afterEach?.();
  }
  const state = flat(Object.values(await trainer.state()).flatMap(Object.values));
  await trainer.dispose();
  return [...results, ...state];
}
numbers.optimiser = await optimize(12);

for (const [model, options] of Object.entries(await architectures(folder))) {
  const trained = await train(topicExamples(44), { ...options, ...engine, valid: topicExamples(6, 2) });
  numbers[`training ${model}`] = trained.training.history.flatMap(({ loss, valid }) => [loss, valid.loss]);
  numbers[`prediction ${model}`] = await scoresOf(trained);
  await trained.save(join(folder, model));
  await trained.dispose();
  const other = await load(join(others ?? folder, model), engine);
  numbers[`loaded ${model}`] = await scoresOf(other);
  await other.dispose();
}

const tensorCounts = [];
if (name === 'tfjs') {
  const tf = createRequire(import.meta.url)('@tensorflow/tfjs-node-gpu');
  const count = () => tensorCounts.push(tf.memory().numTensors);
  count();
  await optimize(204, count);
  count();
}
writeFileSync(join(folder, 'record.json'), JSON.stringify({ numbers, tensorCounts }));
