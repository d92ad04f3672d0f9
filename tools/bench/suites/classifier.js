// CovTiNet beside the same network in PyTorch, and what a saved model costs to run.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath } from '../../jest/references.js';
import { besidePyTorch } from '../classifier/beside-pytorch.js';
import { writeJob } from '../classifier/write-job.js';
import { covtinet, node, workPath } from '../measure.js';

const news = (file) => dataPath('bengali', 'covid-news', file);
const comments = (file) => dataPath('bengali', 'bemoc-emotion', file);

/** Speed does not depend on how well a model is trained, so these get one pass of everything. */
const CASES = {
  articles: () => [news('train.csv'), news('test.csv'), '--corpus', news('corpus.txt.gz'), '--no-fine-tune'],
  'articles, fine-tuned': () => [
    news('train.csv'),
    news('test.csv'),
    '--corpus',
    news('corpus.txt.gz'),
    '--fine-tune',
  ],
  comments: () => [comments('train.tsv.gz'), comments('train.tsv.gz'), '--no-fine-tune'],
};

async function prepare(name) {
  const folder = workPath(`classifier-${name.replace(/\W+/g, '-')}`);
  const job = `${folder}.json`;
  if (!existsSync(job)) {
    const [train, test, ...flags] = CASES[name]();
    const quick = ['--normalize', 'bclean', '--dim', 300, '--epochs', 1, '--embedding-epochs', 1];
    await covtinet(['train', train, '--model', 'covtinet', '--out', folder, '--force', ...quick, ...flags]);
    await writeJob(job, folder, train, test);
  }
  return { folder, job };
}

async function predictLines(folder, lines, threads) {
  writeFileSync(workPath('lines.txt'), `${lines.join('\n')}\n`);
  const [stdin, stdout] = [openSync(workPath('lines.txt')), openSync(workPath('predictions.jsonl'), 'w')];
  const result = await covtinet(['predict', folder, '--json', '--threads', threads], { stdin, stdout });
  [stdin, stdout].forEach((descriptor) => closeSync(descriptor));
  return result;
}

export default async function classifier(context) {
  const { report, threads, wanted } = context;
  for (const name of Object.keys(CASES)) {
    for (const mode of ['train', 'predict'])
      if (wanted(`${name}: ${mode}`)) await besidePyTorch(name, (await prepare(name)).job, mode, context);
  }
  if (!['saved model', 'streaming', 'server'].some(wanted)) return;

  const { folder, job } = await prepare('articles, fine-tuned');
  const { texts, words } = JSON.parse(readFileSync(job, 'utf8'));
  if (wanted('saved model')) {
    const bytes = readdirSync(folder).reduce((total, file) => total + statSync(join(folder, file)).size, 0);
    report({ work: 'saved model: size', unit: 'MB', ours: bytes / 1e6 });
    const { seconds } = await predictLines(folder, [texts[0].replace(/\s+/g, ' ')], threads);
    report({ work: 'saved model: covtinet predict of one article', unit: 's', ours: seconds });
  }
  for (const count of wanted('streaming') ? [100_000, 1_000_000] : []) {
    const line = (_, index) =>
      [1, 7, 31, 127].map((step) => words[Math.floor((index * step) / 3) % words.length]).join(' ');
    const { seconds, megabytes } = await predictLines(folder, Array.from({ length: count }, line), threads);
    report({ work: `streaming ${count} lines of 4 words: time`, unit: 's', ours: seconds });
    report({ work: `streaming ${count} lines of 4 words: peak memory`, unit: 'MB', ours: megabytes });
  }
  if (wanted('server')) {
    const { p99, max } = JSON.parse((await node('tools/bench/classifier/serve.js', [job, threads])).stdout);
    report({ work: 'server: event-loop delay, 99th percentile', unit: 'ms', ours: p99 });
    report({ work: 'server: event-loop delay, longest', unit: 'ms', ours: max });
  }
}
