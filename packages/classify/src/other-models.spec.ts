import { describe, expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import ort from 'onnxruntime-node';
import { covtinet } from '../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../tools/jest/tiny-checkpoint.js';
import { mixedTopicExamples, topicExamples } from '../../../tools/jest/topics.js';
import { evaluate, exportModel, load, train } from './index.js';

const path = scratchFolder();
const [examples, unseen] = [topicExamples(150), topicExamples(60, 2)];
const QUICK = { dim: 16, epochs: 12, learningRate: 0.01, threads: 1 };

async function saved(name, options, data = examples) {
  const size = options.dim && { [options.model.includes('lstm') ? 'units' : 'filters']: 16 };
  const model = await train(data, { ...size, ...options });
  await model.save(path(name), { force: true }).finally(() => model.dispose());
  return path(name);
}

async function using(folder, use) {
  const model = await load(folder, { threads: 1 });
  return use(model).finally(() => model.dispose());
}

/** Runs an ONNX export on two rows of ids, of which the second is padded, and gives their probabilities of the first label. */
async function runExport(folder, rows, more = {}) {
  const padded = (valueOf) =>
    new ort.Tensor(
      'int64',
      rows.flatMap((row) => rows[0].map((_, at) => BigInt(valueOf(row[at])))),
      [2, rows[0].length],
    );
  const session = await ort.InferenceSession.create(`${folder}/onnx/model.onnx`);
  const { logits } = await session.run({
    input_ids: padded((id) => id ?? 0),
    attention_mask: padded((id) => id !== undefined),
    ...more,
  });
  await session.release();
  const odds = [...logits.data].map(Math.exp);
  return [0, 3].map((first) =>
    expect.closeTo(odds[first] / (odds[first] + odds[first + 1] + odds[first + 2]), 4),
  );
}

const TEXTS = ['the rice with the storm of today', 'curry'];

describe('networks', () => {
  test.each([
    ...['cnn', 'dcnn', 'vdcnn', 'lstm', 'bilstm', 'a-bilstm'].map((model) => ({ model, embeddingEpochs: 5 })),
    ...['words', 'tfidf'].map((input) => ({ model: 'a-bilstm', input })),
  ])('%j learns, saves, loads and exports, and padding changes nothing', async (options) => {
    const folder = await saved('network', { ...QUICK, ...options });
    const scores = await using(folder, async (model) => {
      expect((await evaluate(model, unseen)).accuracy).toBeGreaterThan(0.9);
      return Promise.all(TEXTS.map(async (text) => (await model.predict([text, '']))[0].scores.food));
    });
    await exportModel(folder, path('onnx'), { format: 'onnx', force: true });
    const vocabulary = JSON.parse(readFileSync(path('onnx', 'vocab.json')));
    expect(scores).toEqual(
      await runExport(
        path('onnx'),
        TEXTS.map((text) => text.split(' ').map((word) => vocabulary.indexOf(word))),
      ),
    );
  });

  test.each(['2-gram', '3-gram'])('the %s input sees the order of words', async (input) => {
    const data = examples.map(({ text }, index) => ({
      text: `${text} ${index % 2 ? 'dog bit man' : 'man bit dog'}`,
      label: `by ${index % 2 ? 'dog' : 'man'}`,
    }));
    const labels = await using(await saved('order', { ...QUICK, model: 'a-bilstm', input }, data), (model) =>
      model.predict(['dog bit man', 'man bit dog']),
    );
    expect(labels.map(({ label }) => label)).toEqual(['by dog', 'by man']);
  });

  test('A-BiLSTM learns several labels a text', async () => {
    const folder = await saved(
      'several',
      { ...QUICK, model: 'a-bilstm', input: 'words' },
      mixedTopicExamples(400),
    );
    expect(
      (await using(folder, (model) => evaluate(model, mixedTopicExamples(60, 2)))).microF1,
    ).toBeGreaterThan(0.95);
  });

  test('BERT-BiLSTM exports both its stages', async () => {
    const { model: encoder } = await tinyCheckpoint(path('tiny'));
    const folder = await saved('two-stage', {
      model: 'bert-bilstm',
      encoder,
      normalize: 'none',
      units: 8,
      epochs: 1,
      recurrentEpochs: 1,
    });
    await exportModel(folder, path('onnx'), { format: 'onnx', force: true });
    const vocabulary = readFileSync(path('tiny', 'vocab.txt'), 'utf8').split('\n');
    const rows = TEXTS.map((text) =>
      `[CLS] ${text} [SEP]`.split(' ').map((word) => vocabulary.indexOf(word)),
    );
    const { length } = JSON.parse(readFileSync(path('onnx', 'config.json'))).lexicon_features;
    const exported = await runExport(path('onnx'), rows, {
      lexicon: new ort.Tensor(new Float32Array(2 * length), [2, length]),
    });
    expect((await using(folder, (model) => model.predict(TEXTS))).map(({ scores }) => scores.food)).toEqual(
      exported,
    );
  });
});

test('an ensemble of several families is saved as one model, and may replace only its like', async () => {
  const members = [
    await saved('svm', { model: 'svm' }),
    await saved('tree', { model: 'tree' }),
    await saved('cnn', { ...QUICK, model: 'cnn', input: 'words' }),
  ];
  const combine = (...more) =>
    covtinet([
      'ensemble',
      ...members,
      '--out',
      path('vote'),
      '--rule',
      'average',
      '--weights',
      '2,1,1',
      ...more,
    ]);
  expect(JSON.parse(combine('--json').stdout).training.members).toEqual(['svm', 'tree', 'cnn']);
  const foodOf = async (folder) => (await using(folder, (model) => model.predict(TEXTS)))[0].scores.food;
  const [svm, tree, cnn] = await Promise.all(members.map(foodOf));
  expect(await foodOf(path('vote'))).toBeCloseTo((2 * svm + tree + cnn) / 4, 6);
  expect(combine('--force').status).toBe(0);
  writeFileSync(path('vote', 'member-2', 'notes.txt'), 'mine');
  expect(combine('--force')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/not just an earlier output/),
  });
  await expect(exportModel(path('vote'), path('no'), { format: 'hf' })).rejects.toThrow(
    /Set `format` to onnx/,
  );
});
