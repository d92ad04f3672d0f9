// A bundle of each family in Chromium, beside `load` in Node, on 1,000 unseen texts. Both use one thread.
import { load, train } from '@covtinet/classify';
import { readExamples } from '@covtinet/datasets';
import { existsSync, rmSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { bundleOf, networksPage } from '../../jest/shipping.js';
import { workPath } from '../measure.js';

const MINILM = 'hf:sentence-transformers/all-MiniLM-L6-v2';
/** A task of the panel, and how to train on its small set. */
const MODELS = {
  svm: ['vitd', { model: 'svm' }],
  'svm on tweets': ['sentiment140', { model: 'svm', normalize: 'tweet' }],
  logistic: ['vitd', { model: 'logistic' }],
  'naive-bayes': ['vitd', { model: 'naive-bayes' }],
  tree: ['vitd', { model: 'tree' }],
  forest: ['vitd', { model: 'forest' }],
  covtinet: ['vitd', { model: 'covtinet', epochs: 3 }],
  bilstm: ['vitd', { model: 'bilstm', epochs: 3 }],
  'encoder, 8 bits': ['sentiment140', { model: 'encoder', encoder: MINILM, tuningEpochs: 0 }],
  'hf: MiniLM': ['sentiment140', { model: MINILM, epochs: 1 }],
};

export default async function browser({ report, threads, wanted }) {
  rmSync(workPath('browser-page'), { recursive: true, force: true });
  await using site = await networksPage(workPath('browser-page'));
  for (const [name, [task, options]] of Object.entries(MODELS).filter(([name]) => wanted(name))) {
    const read = (part) => readExamples(dataPath('panel', task, `${part}.csv`));
    const folder = workPath(`browser-${name.replace(/\W+/g, '-')}`);
    if (!existsSync(folder)) {
      await using trained = await train(await read('small'), { ...options, threads });
      await trained.save(folder);
    }
    const texts = (await read('test')).slice(0, 1000).map(({ text }) => text);
    await using model = await load(folder, { device: 'cpu', threads: 1 });
    const inNode = await model.predict(texts);
    const bundle = await bundleOf(folder);
    const { predictions, seconds } = await site.predict(bundle, texts);
    const same = predictions.filter(({ label }, at) => label === inNode[at].label).length;
    report({
      work: `${name}: Node's label, of ${texts.length}`,
      unit: '%',
      ours: (100 * same) / texts.length,
    });
    report({ work: '  bundle', unit: 'MB', ours: bundle.length / 1e6 });
    report({ work: '  in Chromium', unit: 'texts/s', ours: texts.length / seconds });
  }
}
