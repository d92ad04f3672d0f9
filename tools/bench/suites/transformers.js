// Training steps and prediction of hub models, each beside the fastest peer: PyTorch, ONNX Runtime or transformers.js.
import { exportModel, train } from '@covtinet/classify';
import { Random } from '@covtinet/core';
import { readExamples } from '@covtinet/datasets';
import { existsSync, writeFileSync } from 'node:fs';
import { dataPath, runReference } from '../../jest/references.js';
import { node, python, workPath } from '../measure.js';

const BATCH = 16;
const WARM_UP = 2;
const STEPS = 12;
const SINGLE_TEXTS = 9;
export const ENCODERS = {
  MiniLM: 'sentence-transformers/all-MiniLM-L6-v2',
  RoBERTa: 'FacebookAI/roberta-base',
  DistilBERT: 'distilbert/distilbert-base-uncased',
  'XLM-R': 'FacebookAI/xlm-roberta-base',
};
const TWEETS = { data: 'english/wnut2020/train.tsv' };
const ABSTRACTS = {
  data: 'english/litcovid/raw-forecasting.csv',
  textColumn: 'abstract',
  labelColumn: 'labels',
};
export const JOBS = {
  RoBERTa: { model: ENCODERS.RoBERTa, ...TWEETS },
  mBERT: {
    model: 'google-bert/bert-base-multilingual-cased',
    data: 'bengali/bemoc-emotion/train.tsv.gz',
    textColumn: 'cleaned',
    labelColumn: 'classes',
  },
};
/** The encoder, the texts, how many, and the size of the peers' batches. */
const PREDICTIONS = [
  ['MiniLM', 'tweets', TWEETS, 1200, 16],
  ['MiniLM', 'abstracts', ABSTRACTS, 160, 4],
  ['RoBERTa', 'tweets', TWEETS, 320, 16],
  ['RoBERTa', 'abstracts', ABSTRACTS, 48, 4],
  ['DistilBERT', 'tweets', TWEETS, 480, 16],
];

export function jobFile(job) {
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
  const batches = Array.from({ length: steps }, (_, step) =>
    grouped.slice(step * BATCH, (step + 1) * BATCH),
  ).map((batch) => ({
    texts: batch.map(({ text }) => text),
    targets: batch.map(({ label }) => labels.indexOf(label)),
  }));
  const peer = await python('transformers_speed.py', [
    'train',
    jobFile({ model, batches, classes: labels.length, warmUp: WARM_UP }),
    threads,
  ]);
  const { seconds, name: peerName } = JSON.parse(peer.stdout);
  report({ work, unit: 's', ours: Number(ours.stdout), peer: seconds, peerName });
  report({ work, unit: 'MB', ours: ours.megabytes, peer: peer.megabytes, peerName });
}

/** Speed does not depend on how well a model is trained, so it gets one step. Gives its folder and its export's. */
async function foldersOf(encoder) {
  const [saved, hf] = ['saved', 'hf'].map((form) => workPath(`transformer-${encoder}-${form}`));
  if (existsSync(hf)) return [saved, hf];
  await using model = await train(await sampleOf(TWEETS, BATCH), {
    model: `hf:${ENCODERS[encoder]}`,
    epochs: 1,
  });
  await model.save(saved, { force: true });
  await exportModel(saved, hf, { format: 'hf' });
  return [saved, hf];
}

/** We get the texts as they come, and the peers sorted by length. */
async function prediction({ report, threads }, work, [encoder, , source, count, batchSize]) {
  const [saved, hf] = await foldersOf(encoder);
  const given = (await sampleOf(source, count)).map(({ text }) => text);
  const singles = given.slice(0, SINGLE_TEXTS);
  const inNode = (tool, file) => node('tools/bench/transformers/time-prediction.js', [tool, file, threads]);
  const ours = JSON.parse(
    (await inNode('ours-int8', jobFile({ model: saved, texts: given, singles }))).stdout,
  );
  const file = jobFile({ model: hf, texts: byLength(hf, given, String), singles, batchSize });
  const peers = [
    await python('transformers_speed.py', ['predict', file, threads]),
    await python('onnx_speed.py', [file, threads]),
    await inNode('transformers.js', file),
  ].map(({ stdout }) => JSON.parse(stdout));
  for (const [figure, label] of Object.entries({ seconds: work, latency: '  one text' })) {
    const [best] = peers.toSorted((a, b) => a[figure] - b[figure]);
    report({
      work: label,
      unit: 'ms',
      ours: 1000 * ours[figure],
      peer: 1000 * best[figure],
      peerName: best.name,
    });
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
  const job = jobFile({ model, examples, warmUp: 1, options: { maxLength: 128, memory: '20GB' } });
  const ours = await node('tools/bench/transformers/time-training.js', [job, threads]);
  report({ work, unit: 's', ours: Number(ours.stdout) });
  report({ work, unit: 'MB', ours: ours.megabytes });
}

export default async function transformers(bench) {
  const attempt = (measurement, work, job) => bench.wanted(work) && measurement(bench, work, job);
  for (const [name, job] of Object.entries(JOBS)) await attempt(training, `training step, ${name}`, job);
  for (const job of PREDICTIONS)
    await attempt(prediction, `predicting ${job[3]} ${job[1]} in 8 bits, ${job[0]}`, job);
  await attempt(large, 'training step, BERT-large');
}
