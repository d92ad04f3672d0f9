// The CNNs and LSTMs beside the same networks in PyTorch, on short and long texts, with frozen vectors.
import { NETWORK_KINDS } from '@covtinet/classifiers-dl/kinds';
import { existsSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { besidePyTorch } from '../classifier/beside-pytorch.js';
import { writeJob } from '../classifier/write-job.js';
import { covtinet, workPath } from '../measure.js';

const MODELS = NETWORK_KINDS.map(({ name }) => name);
const DATA = {
  comments: { files: ['bemoc-emotion/train.tsv.gz', 'bemoc-emotion/test.tsv'], texts: 1600 },
  articles: { files: ['covid-news/train.csv', 'covid-news/test.csv'], texts: 480 },
};

/** Speed does not depend on how well a model is trained, so it gets one pass. As in use, it knows the words that it trains on. */
export async function jobOf(model, name) {
  const folder = workPath(`network-${model}-${name}`);
  if (!existsSync(`${folder}.json`)) {
    const [train, test] = DATA[name].files.map((file) => dataPath('bengali', file));
    const quick = ['--normalize', 'bclean', '--no-fine-tune', '--epochs', 1, '--embedding-epochs', 1];
    await covtinet([
      'train',
      train,
      '--model',
      model,
      '--out',
      folder,
      '--force',
      '--device',
      'cpu',
      ...quick,
    ]);
    await writeJob(`${folder}.json`, folder, train, test, DATA[name].texts);
  }
  return `${folder}.json`;
}

export default async function networks(context) {
  for (const model of MODELS) {
    for (const name of Object.keys(DATA)) {
      for (const mode of ['train', 'predict'].filter((one) => context.wanted(`${model}, ${name}: ${one}`)))
        await besidePyTorch(`${model}, ${name}`, await jobOf(model, name), mode, context);
    }
  }
}
