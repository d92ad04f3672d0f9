// Test scores of the command line's defaults on real data, over three seeds. All of it takes hours.
import { MODEL_NAMES } from '@covtinet/classify';
import { rmSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { covtinet, workPath } from '../measure.js';

const SEEDS = [1, 2, 3];
const files = (set, train, valid, test) => [
  dataPath(set, train),
  ...(valid ? ['--valid', dataPath(set, valid)] : []),
  ...['--test', dataPath(set, test)],
];

const MODELS = MODEL_NAMES.filter((name) => !/^(hf:|bert-bilstm|ensemble)/.test(name));
const SETS = {
  'covid-news': () => files('bengali/covid-news', 'train.csv', undefined, 'test.csv'),
  'bemoc-emotion': () => files('bengali/bemoc-emotion', 'train.tsv.gz', 'val.tsv', 'test.tsv'),
  'vitd-violence': () => files('bengali/vitd-violence', 'train.csv', 'dev.csv', 'test.csv'),
  wnut2020: () => files('english/wnut2020', 'train.tsv', 'valid.tsv', 'test.tsv'),
  litcovid: () => [
    ...files('english/litcovid', 'cleaned-train.csv.gz', undefined, 'cleaned-test.csv.gz'),
    '--multi-label',
    '--text-column',
    'abstract',
  ],
};

const CASES = {
  'covtinet on covid-news with its corpus': () => [
    ...files('bengali/covid-news', 'train.csv', 'valid.csv', 'test.csv'),
    ...[
      '--model',
      'covtinet',
      '--normalize',
      'bclean',
      '--dim',
      300,
      '--corpus',
      dataPath('bengali/covid-news/corpus.txt.gz'),
    ],
  ],
  ...Object.fromEntries(
    Object.entries(SETS).map(([name, args]) => [
      `character svm on ${name}`,
      () => [...args(), '--model', 'svm', '--features', 'chars', '--cost', 1],
    ]),
  ),
  ...Object.fromEntries(
    MODELS.flatMap((model) =>
      Object.entries(SETS).map(([name, args]) => [
        `${model} on ${name}`,
        () => [...args(), '--model', model],
      ]),
    ),
  ),
};

export default async function accuracy({ report, threads, wanted }) {
  for (const [name, args] of Object.entries(CASES)) {
    const runs = [];
    for (const seed of SEEDS.filter((one) => wanted(`${name}, seed ${one}`))) {
      const out = workPath(`accuracy-${process.pid}`);
      const { stdout, seconds } = await covtinet([
        'train',
        ...args(),
        '--out',
        out,
        '--json',
        '--seed',
        seed,
        '--threads',
        threads,
      ]);
      rmSync(out, { recursive: true });
      runs.push({ ...JSON.parse(stdout).test, seconds });
      report({ work: `${name}, seed ${seed}: accuracy`, unit: '%', ours: 100 * runs.at(-1).accuracy });
    }
    if (runs.length === 0) continue;
    const mean = (field) => runs.reduce((total, run) => total + run[field], 0) / runs.length;
    report({ work: `${name}: mean accuracy`, unit: '%', ours: 100 * mean('accuracy') });
    if (runs[0].multiLabel)
      report({ work: `${name}: mean micro-F1`, unit: '%', ours: 100 * mean('microF1') });
    report({ work: `${name}: mean macro-F1`, unit: '%', ours: 100 * mean('macroF1') });
    report({ work: `${name}: mean time of the whole command`, unit: 's', ours: mean('seconds') });
  }
}
