// Each target writes sound files into a folder, and gives a function that reads one of them. `share` scales its cases.
import { load, train } from '@covtinet/classify';
import { writeSafetensors, readSafetensors } from '@covtinet/core/node';
import { readExamples, readRows, writeRows } from '@covtinet/datasets';
import { packVectors, readVectors, writeVectors } from '@covtinet/embeddings-core';
import { planStudy } from '@covtinet/experiments';
import { readAnalogies, readPairs } from '@covtinet/intrinsic-eval';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pytorchLayout } from '../../../packages/transformer-finetune/dist/checkpoint/pytorch-file.js';
import { legacyFile, zipFile } from '../../jest/pytorch-bytes.js';
import { inRepository } from '../../jest/sample.js';
import { GRID_STUDY } from '../../jest/study.js';
import { tinyCheckpoint } from '../../jest/tiny-checkpoint.js';
import { topicExamples } from '../../jest/topics.js';
import { subwordVectors } from '../../jest/vectors.js';
import { writeBundleParts } from './bundles.js';

const put = (folder, files) =>
  Object.entries(files).forEach(([name, content]) => writeFileSync(join(folder, name), content));
const gzipped = (folder, name) => put(folder, { [`${name}.gz`]: gzipSync(readFileSync(join(folder, name))) });

async function predictWith(model) {
  const predictions = await model.predict(['', 'দেশে করোনাভাইরাসের rain']).finally(() => model.dispose());
  if (!predictions.every(({ scores }) => Object.values(scores).every(Number.isFinite)))
    throw new Error('A score is not a number.');
}

export const TARGETS = {
  'vector files': {
    async prepare(folder) {
      const vectors = subwordVectors(['করোনা', 'টিকা', 'rain'], { dim: 4, buckets: 8 });
      for (const format of ['word2vec-text', 'word2vec-binary', 'glove', 'fasttext']) {
        await writeVectors(vectors, join(folder, format), { format });
        gzipped(folder, format);
      }
      return async (file) => {
        (await readVectors(file, { keepOutput: true })).get('unseen');
        await packVectors(file, { keep: ['rain'], maxBytes: 1e6 });
      };
    },
  },
  safetensors: {
    async prepare(folder) {
      const arrays = {
        a: { shape: [2, 3], data: new Float32Array(6) },
        b: { shape: [3], data: Uint8Array.of(1, 2, 3) },
      };
      await writeSafetensors(join(folder, 'model.safetensors'), arrays, { format: 'pt' });
      return (file) => readSafetensors(file);
    },
  },
  pickles: {
    async prepare(folder) {
      put(folder, { legacy: legacyFile(), zip: zipFile() });
      return (file) => pytorchLayout(file, () => true);
    },
  },
  tables: {
    async prepare(folder) {
      const rows = topicExamples(6).map((example, id) => ({
        id,
        ...example,
        text: `"টিকা", ${example.text}`,
      }));
      for (const ending of ['csv', 'tsv', 'jsonl', 'json', 'xlsx'])
        await writeRows(join(folder, `a.${ending}`), [rows]);
      put(folder, { 'a.txt': rows.map(({ text, label }) => `__label__${label} ${text}\n`).join('') });
      gzipped(folder, 'a.csv');
      return async (file) => {
        for await (const chunk of readRows(file)) void chunk;
        await readExamples(file);
      };
    },
  },
  'test sets and studies': {
    async prepare(folder) {
      const readers = { 'pairs.tsv': readPairs, 'questions.txt': readAnalogies, 'study.yaml': planStudy };
      put(folder, {
        'pairs.tsv': 'a\tb\tscore\nrain\tstorm\t8.5\nrice\tgoal\t1\n',
        'questions.txt': ': food\nrice curry goal match\nrain storm a b\n',
        'study.yaml': GRID_STUDY,
      });
      return (file) => readers[relative(folder, file)](file);
    },
    share: 0.3,
  },
  'model folders': {
    async prepare(folder) {
      cpSync(inRepository('packages/classify/fixtures/format-1'), folder, { recursive: true });
      for (const name of readdirSync(folder)) if (name.endsWith('.json')) rmSync(join(folder, name));
      const modelOf = (file) => join(folder, relative(folder, file).split(sep)[0]);
      return async (file) => predictWith(await load(modelOf(file), { device: 'cpu', threads: 1 }));
    },
    share: 0.1,
  },
  bundles: {
    async prepare(folder) {
      const open = await writeBundleParts(folder);
      return async (file) => predictWith(await open(file));
    },
  },
  checkpoints: {
    async prepare(folder) {
      await tinyCheckpoint(folder, { width: 8 });
      const options = { epochs: 1, device: 'cpu', threads: 1, memory: '2GB' };
      return async (file) =>
        predictWith(await train(topicExamples(3), { ...options, model: `hf:${dirname(file)}` }));
    },
    share: 0.05,
  },
};
