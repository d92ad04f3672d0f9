// Training steps and prediction of hub models, beside Transformers on PyTorch and transformers.js.
import { exportModel, train } from '@covtinet/classify';
import { Random } from '@covtinet/core';
import { readExamples } from '@covtinet/datasets';
import { writeFileSync } from 'node:fs';
import { dataPath, runReference } from '../../jest/references.js';
import { node, python, workPath } from '../measure.js';

const [BATCH, WARM_UP, STEPS, TEXTS] = [16, 2, 14, 400];
export const JOBS = {
  RoBERTa: { model: 'FacebookAI/roberta-base', data: 'english/wnut2020/train.tsv' },
  mBERT: {
    model: 'google-bert/bert-base-multilingual-cased',
    data: 'bengali/bemoc-emotion/train.tsv.gz',
    textColumn: 'cleaned',
    labelColumn: 'classes',
  },
};

function jobFile(job) {
  writeFileSync(workPath('transformer-job.json'), JSON.stringify(job));
  return workPath('transformer-job.json');
}

async function sampleOf({ data, textColumn, labelColumn }, count) {
  return new Random('bench')
    .shuffle(await readExamples(dataPath(data), { textColumn, labelColumn }))
    .slice(0, count);
}

/** The items from the fewest tokens to the most. */
function byLength(model, items, textOf) {
  const ids = runReference('transformers_oracle.py', ['tokenize'], { model, texts: items.map(textOf) });
  return [...items.keys()].sort((a, b) => ids[a].length - ids[b].length).map((index) => items[index]);
}

export async function training({ report, threads }, work, job, steps = STEPS) {
  const { model } = job;
  const examples = await sampleOf(job, BATCH * steps);
  const labels = [...new Set(examples.map(({ label }) => label))];
  const ours = await node('tools/bench/transformers/time-training.js', [
    jobFile({ model, examples, warmUp: WARM_UP }),
    threads,
  ]);
  // The order that the fit loop draws for its first epoch.
  const drawn = new Random(1, 'order', 1).shuffle([...examples]);
  const grouped = [
    ...drawn.slice(0, WARM_UP * BATCH),
    ...byLength(model, drawn.slice(WARM_UP * BATCH), ({ text }) => text),
  ];
  for (const [peerName, order] of Object.entries({ PyTorch: drawn, 'PyTorch, grouped by length': grouped })) {
    const batches = Array.from({ length: steps }, (_, step) =>
      order.slice(step * BATCH, (step + 1) * BATCH),
    ).map((batch) => ({
      texts: batch.map(({ text }) => text),
      targets: batch.map(({ label }) => labels.indexOf(label)),
    }));
    const peer = await python('transformers_speed.py', [
      'train',
      jobFile({ model, batches, classes: labels.length, warmUp: WARM_UP }),
      threads,
    ]);
    report({ work, unit: 's', ours: Number(ours.stdout), peer: Number(peer.stdout), peerName });
    report({ work, unit: 'MB', ours: ours.megabytes, peer: peer.megabytes, peerName });
  }
}

async function prediction({ report, threads }, work, job) {
  const examples = await sampleOf(job, TEXTS);
  const [saved, hf, onnx] = ['saved', 'hf', 'onnx'].map((name) => workPath(`transformer-${name}`));
  await (
    await train(examples.slice(0, BATCH), { model: `hf:${job.model}`, epochs: 1 })
  ).save(saved, { force: true });
  await exportModel(saved, hf, { format: 'hf', force: true });
  await exportModel(saved, onnx, { format: 'onnx', force: true });
  const given = examples.map(({ text }) => text);
  const time = async (tool, model, texts) => {
    const file = jobFile({ model, texts, batchSize: BATCH });
    const run =
      tool === 'PyTorch'
        ? python('transformers_speed.py', ['predict', file, threads])
        : node('tools/bench/transformers/time-prediction.js', [tool, file, threads]);
    return Number((await run).stdout);
  };
  const ours = { float32: await time('ours', saved, given), int8: await time('ours-int8', saved, given) };
  for (const [order, texts] of Object.entries({
    '': given,
    ', sorted by length': byLength(hf, given, String),
  })) {
    for (const [tool, model] of Object.entries({ PyTorch: hf, 'transformers.js': onnx })) {
      const peer = await time(tool, model, texts);
      for (const [type, seconds] of Object.entries(ours))
        report({ work: `${work}, ${type}`, unit: 's', ours: seconds, peer, peerName: tool + order });
    }
  }
}

/** Three steps on random weights of BERT-large's shape, with 16 texts of 128 tokens. */
async function large({ report, threads }, work) {
  const model = workPath('bert-large-random');
  runReference('transformers_checkpoints.py', ['large', model]);
  const examples = Array.from({ length: 3 * BATCH }, (_, index) => ({
    text: `${index} ${'the '.repeat(200)}`,
    label: 'ab'[index % 2],
  }));
  const job = jobFile({ model, examples, warmUp: 1, options: { maxLength: 128, memory: 20 } });
  const ours = await node('tools/bench/transformers/time-training.js', [job, threads]);
  report({ work, unit: 's', ours: Number(ours.stdout) });
  report({ work, unit: 'MB', ours: ours.megabytes });
}

export default async function transformers(bench) {
  const attempt = (measurement, work, job) => bench.wanted(work) && measurement(bench, work, job);
  for (const [name, job] of Object.entries(JOBS)) await attempt(training, `training step, ${name}`, job);
  await attempt(prediction, `predicting ${TEXTS} tweets, RoBERTa`, JOBS.RoBERTa);
  await attempt(large, 'training step, BERT-large');
}
