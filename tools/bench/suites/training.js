// What training does to a server's event loop, how soon it stops, and how the default model grows with its data.
import { Random } from '@covtinet/core';
import { readExamples } from '@covtinet/datasets';
import { writeFileSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { covtinet, node, workPath } from '../measure.js';

const MINI = 'hf:sentence-transformers/all-MiniLM-L6-v2';
const IN_SERVER = [
  [50_000, { model: 'svm' }],
  [5000, { model: 'covtinet', epochs: 1, embeddingEpochs: 2 }],
  [200, { model: MINI, epochs: 1 }],
  [1000, { encoder: MINI, tuningEpochs: 0 }],
];
const GROWTH = [
  [10_000, []],
  [100_000, []],
  [100_000, ['--time-budget', 60]],
];

export default async function training({ report, threads, wanted }) {
  const all = new Random(1).shuffle(await readExamples(dataPath('english/sentiment140/*.txt.gz')));
  const write = (name, examples) => {
    writeFileSync(
      workPath(name),
      examples.map(({ text, label }) => `${JSON.stringify({ text, label })}\n`).join(''),
    );
    return workPath(name);
  };
  const tested = write('tweets-test.jsonl', all.splice(0, 2000));
  const tweets = (count) => write('tweets.jsonl', all.slice(0, count));

  for (const [count, options] of IN_SERVER) {
    const work = `in a server, ${options.model ?? 'auto'}, ${count} tweets`;
    if (!wanted(work)) continue;
    const { stdout } = await node('tools/bench/default-model/train-in-server.js', [
      tweets(count),
      JSON.stringify({ ...options, threads }),
    ]);
    const { p99, most, stopping } = JSON.parse(stdout);
    report({ work: `${work}: delay, 99th percentile`, unit: 'ms', ours: p99 });
    report({ work: '  delay, at most', unit: 'ms', ours: most });
    report({ work: '  stopping half way', unit: 'ms', ours: stopping });
  }
  for (const [count, flags] of GROWTH) {
    const work = ['growth', `${Math.min(count, all.length)} tweets`, ...flags].join(' ');
    if (!wanted(work)) continue;
    const out = workPath('growth-model');
    const run = await covtinet([
      'train',
      tweets(count),
      '--out',
      out,
      '--encoder',
      MINI,
      '--threads',
      threads,
      '--force',
      ...flags,
    ]);
    report({ work, unit: 's', ours: run.seconds });
    report({ work, unit: 'MB', ours: run.megabytes });
    report({
      work,
      unit: '%',
      ours: 100 * JSON.parse((await covtinet(['evaluate', out, tested, '--json'])).stdout).accuracy,
    });
  }
}
