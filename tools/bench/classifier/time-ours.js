// Our side of covtinet_speed.py. Usage: time-ours.js train|predict JOB.json THREADS
import { readFileSync } from 'node:fs';
import { engine } from '../timed-engine.js';

const WARM_UP_STEPS = 3;
const [mode, path, threadCount] = process.argv.slice(2);
const threads = Number(threadCount);
const job = JSON.parse(readFileSync(path, 'utf8'));

/** A step includes looking the words up in the packed vectors, which the peer has ready as a table. */
async function train() {
  const { readModel } = await import('@covtinet/core/node');
  const { openBackend } = await import('@covtinet/tensor');
  const { Scope, singleLabel } = await import('@covtinet/training');
  const { NETWORK_KINDS } = await import('@covtinet/classifiers-dl/kinds');
  const { networkParts } = await import('../../../packages/classifiers-dl/dist/stored-network.js');
  const { wordNetwork } = await import('../../../packages/classifiers-dl/dist/word-network.js');
  const model = await readModel(job.folder);
  const kind = NETWORK_KINDS.find(({ name }) => name === model.manifest.kind);
  const network = wordNetwork(networkParts(await kind.body(), model));
  const objective = singleLabel(Array(job.classes).fill(1));
  const trainer = (await openBackend({ ...engine, threads })).train({ weights: model.parts.network });
  const losses = new Map();
  const rates = { learningRate: 0.001, rowLearningRate: 0.001, weightDecay: 0, clipNorm: 1 };
  const plan = (step) => {
    const { texts, targets } = job.batches[step];
    const { layout, feeds, order } = network.collate(texts.map((text) => text.map((id) => job.words[id])));
    if (!losses.has(layout)) losses.set(layout, objective.loss(network.logits(new Scope(true), layout)));
    const all = { ...feeds, ...objective.feeds(order.map((row) => [targets[row]])) };
    return {
      passes: [{ loss: losses.get(layout), feeds: all, seed: String(step) }],
      update: { ...rates, step: step + 1 },
    };
  };
  const steps = [...job.batches.keys()];
  await trainer.take(steps.splice(0, WARM_UP_STEPS).map(plan));
  const start = performance.now();
  while (steps.length > 0) await trainer.take(steps.splice(0, trainer.stepsPerCall).map(plan));
  return (performance.now() - start) / 1000 / (job.batches.length - WARM_UP_STEPS);
}

async function predict() {
  const { load } = await import('@covtinet/classify');
  const model = await load(job.folder, { ...engine, threads });
  await Promise.all([0, 128].map((first) => model.predict(job.texts.slice(first, first + 128))));
  const start = performance.now();
  await model.predict(job.texts);
  return (performance.now() - start) / 1000;
}

console.log(JSON.stringify({ seconds: await { train, predict }[mode]() }));
