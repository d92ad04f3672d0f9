// `--recipe fast` as a whole job, beside PyTorch's full fine-tuning for 2 epochs, and what 8-bit prediction costs it.
import { readExamples } from '@covtinet/datasets';
import { dataPath } from '../../jest/references.js';
import { covtinet, python, workPath } from '../measure.js';
import { ENCODERS, jobFile } from './transformers.js';

const WNUT = ['english/wnut2020', 'train.tsv', 'test.tsv'];
const BEMOC = ['bengali/bemoc-emotion', 'train.tsv.gz', 'test.tsv'];
/** The encoder, the data, and the peer's learning rate, which is our full recipe's. */
const JOBS = [
  ['MiniLM', 'WNUT', WNUT, 1.2e-4],
  ['RoBERTa', 'WNUT', WNUT, 3e-5],
  ['XLM-R', 'BEmoC', BEMOC, 2e-5],
];

async function peerOf(model, files, learningRate, threads) {
  const parts = await Promise.all(files.map((file) => readExamples(file)));
  const labels = [...new Set(parts[0].map(({ label }) => label))];
  const [train, test] = parts.map((examples) => ({
    texts: examples.map(({ text }) => text),
    targets: examples.map(({ label }) => labels.indexOf(label)),
  }));
  const job = jobFile({ model, classes: labels.length, epochs: 2, learningRate, train, test });
  return JSON.parse((await python('transformers_speed.py', ['job', job, threads])).stdout);
}

export default async function recipe({ report, threads, wanted }) {
  for (const [encoder, name, [set, ...names], learningRate] of JOBS) {
    const work = `${encoder} on ${name}`;
    if (!wanted(work)) continue;
    const files = names.map((file) => dataPath(set, file));
    const out = workPath('recipe-model');
    const flags = ['--recipe', 'fast', '--threads', threads, '--force'];
    const { seconds } = await covtinet([
      'train',
      files[0],
      '--model',
      `hf:${ENCODERS[encoder]}`,
      '--out',
      out,
      ...flags,
    ]);
    const accuracyOf = async (...more) =>
      100 * JSON.parse((await covtinet(['evaluate', out, files[1], '--json', ...more])).stdout).accuracy;
    const peer = await peerOf(ENCODERS[encoder], files, learningRate, threads);
    report({ work, unit: 's', ours: seconds, peer: peer.seconds, peerName: peer.name });
    report({ work, unit: '%', ours: await accuracyOf(), peer: 100 * peer.accuracy, peerName: peer.name });
    report({ work: '  predicting with --int8', unit: '%', ours: await accuracyOf('--int8') });
  }
}
