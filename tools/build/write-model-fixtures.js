// Adds a small model of each kind, with its scores, to a folder that every later version must open.
// Usage: write-model-fixtures.js packages/classify/fixtures/format-N. Models that are there stay as they are.
import { combineModels, load, train } from '@covtinet/classify';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSample } from '../jest/sample.js';
import { tinyCheckpoint } from '../jest/tiny-checkpoint.js';

const [folder] = process.argv.slice(2);
const sample = await readSample();
const examples = sample.slice(0, 12);
const texts = ['', ...sample.slice(10, 14).map(({ text }) => text)];
const scratch = mkdtempSync(join(tmpdir(), 'covtinet-'));
const vectors = join(scratch, 'vectors.vec');
const words = [...new Set(examples.flatMap(({ text }) => text.split(' ')))];
writeFileSync(vectors, words.map((word, at) => `${word} ${Math.sin(at)} ${Math.cos(at)} 1\n`).join(''));
const { model: encoder } = await tinyCheckpoint(join(scratch, 'tiny-bert'), { width: 8, words });

const fit = { epochs: 20, learningRate: 0.01 };
const network = { ...fit, dim: 8, fineTune: false };
const named = (names, options) => Object.fromEntries(names.map((model) => [model, { ...options, model }]));
const MODELS = {
  ...named(['covtinet', 'cnn', 'acnn'], { ...network, filters: 4 }),
  ...named(['dcnn', 'vdcnn'], { ...network, filters: 4, depth: 1 }),
  ...named(['lstm', 'bilstm', 'a-bilstm'], { ...network, units: 4 }),
  ...named(['naive-bayes', 'svm', 'logistic', 'tree']),
  forest: { model: 'forest', trees: 5 },
  'a-bilstm-tfidf': { ...fit, model: 'a-bilstm', input: 'tfidf', dim: 8, units: 4 },
  'cnn-multi-label': { ...network, model: 'cnn', filters: 4, multiLabel: true },
  'svm-vectors': { model: 'svm', vectors },
  encoder: { model: 'encoder', encoder },
  transformer: { ...fit, model: encoder },
  'bert-bilstm': { ...fit, model: 'bert-bilstm', encoder, units: 4, recurrentEpochs: 4, normalize: 'none' },
};

async function add(name, write) {
  const path = join(folder, name);
  if (existsSync(path)) return;
  await write(path);
  const predictions = await (await load(path)).predict(texts);
  writeFileSync(`${path}.json`, `${JSON.stringify({ texts, predictions })}\n`);
}

for (const [name, options] of Object.entries(MODELS))
  await add(name, async (path) => (await train(examples, { ...options, threads: 1 })).save(path));
const members = ['naive-bayes', 'a-bilstm-tfidf'].map((name) => join(folder, name));
await add('ensemble', (path) => combineModels(members, path, { rule: 'average', weights: [1, 2] }));
// A blend, as `auto` makes it: a vote with a calibration of its own.
await add('blend', async (path) => {
  const model = await train(sample.slice(0, 40), {
    encoder: 'none',
    features: ['words'],
    wordNgrams: 1,
    threads: 1,
  });
  await model.save(path);
});
rmSync(scratch, { recursive: true });
