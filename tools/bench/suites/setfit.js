// The default model beside SetFit, model2vec and fastText on the panel's small English tasks. Times are processor seconds.
import { readExamples } from '@covtinet/datasets';
import { dataPath } from '../../jest/references.js';
import { node, python, workPath } from '../measure.js';

const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const TASKS = ['sentiment140', 'wnut', 'banking77'];

export default async function setfit({ report, threads, wanted }) {
  const env = { OMP_NUM_THREADS: threads, TOKENIZERS_PARALLELISM: threads > 1 };
  const peer = (name) => (files) => python('few_shot_peers.py', [name, ...files, ENCODER, threads], { env });
  const ours = (options) => (files) =>
    node('tools/bench/default-model/time-few-shot.js', [
      ...files,
      workPath('few-shot'),
      JSON.stringify({ ...options, threads }),
    ]);
  const tools = {
    ...Object.fromEntries(
      ['fastText', 'model2vec', 'SetFit', 'SetFit, bfloat16'].map((name) => [name, peer(name)]),
    ),
    ours: ours({ encoder: `hf:${ENCODER}` }),
    'ours, untuned': ours({ encoder: `hf:${ENCODER}`, tuningEpochs: 0 }),
    'ours, no encoder': ours({ encoder: 'none' }),
  };
  for (const [tool, run] of Object.entries(tools)) {
    const tasks = TASKS.filter((task) => wanted(`${tool}: ${task}`));
    const total = { accuracy: 0, training: 0, prediction: 0, bytes: 0, texts: 0 };
    for (const task of tasks) {
      const files = ['small', 'test'].map((part) => dataPath('panel', task, `${part}.csv`));
      const found = JSON.parse((await run(files)).stdout.trim().split('\n').at(-1));
      found.texts = (await readExamples(files[1])).length;
      for (const key of Object.keys(total)) total[key] += found[key];
      report({ work: `${tool}: ${task}`, unit: '%', ours: 100 * found.accuracy });
      report({ work: '  training', unit: 's', ours: found.training });
    }
    if (tasks.length < TASKS.length) continue;
    report({ work: `${tool}: mean accuracy`, unit: '%', ours: (100 * total.accuracy) / TASKS.length });
    report({ work: `${tool}: training all three`, unit: 's', ours: total.training });
    report({ work: `${tool}: prediction`, unit: 'texts/s', ours: total.texts / total.prediction });
    report({ work: `${tool}: mean size`, unit: 'MB', ours: total.bytes / TASKS.length / 1e6 });
  }
}
