// Classic models, from a file to a test score, beside scikit-learn. Ours also calibrates and saves its model.
import { Random } from '@covtinet/core';
import { readExamples } from '@covtinet/datasets';
import { writeFileSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { covtinet, python, workPath } from '../measure.js';

/** Each model's defaults, for the peer. */
const CASES = [
  { model: 'naive-bayes', features: ['words'], weighting: 'counts' },
  { model: 'svm', features: ['words', 'chars'], wordNgrams: 2, cost: 0.25 },
  { model: 'logistic', features: ['words', 'chars'], wordNgrams: 2, cost: 5 },
  { model: 'tree', features: ['words'] },
  { model: 'forest', features: ['words'] },
];

async function sentiment140() {
  const examples = await readExamples(dataPath('english/sentiment140/*.txt.gz'));
  const tested = new Random(1).shuffle(examples).splice(0, 2000);
  return [examples, tested];
}

const DATA = {
  '7,000 tweets': () =>
    Promise.all(['train', 'test'].map((part) => readExamples(dataPath(`english/wnut2020/${part}.tsv`)))),
  '98,000 tweets': sentiment140,
};

export default async function classic({ report, threads, wanted }) {
  for (const [name, read] of Object.entries(DATA)) {
    const [train, test] = (await read()).map((examples, part) => {
      const file = workPath(`classic-${part}.jsonl`);
      writeFileSync(file, examples.map(({ text, label }) => `${JSON.stringify({ text, label })}\n`).join(''));
      return file;
    });
    for (const settings of CASES.filter(({ model }) => wanted(`${model}, ${name}`))) {
      const flags = ['--model', settings.model, '--threads', threads, '--json', '--force'];
      const ours = await covtinet([
        'train',
        train,
        '--test',
        test,
        '--out',
        workPath('classic-model'),
        ...flags,
      ]);
      const peer = await python('classic_models.py', [train, test, JSON.stringify(settings), threads]);
      const row = { work: `${settings.model}, ${name}`, peerName: 'scikit-learn' };
      report({ ...row, unit: 's', ours: ours.seconds, peer: peer.seconds });
      report({ ...row, unit: 'MB', ours: ours.megabytes, peer: peer.megabytes });
      report({
        ...row,
        unit: '%',
        ours: 100 * JSON.parse(ours.stdout).test.accuracy,
        peer: 100 * Number(peer.stdout),
      });
    }
  }
}
