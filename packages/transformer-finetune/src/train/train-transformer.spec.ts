import { beforeAll, describe, expect, test } from '@jest/globals';
import { readModel, readSafetensors } from '@covtinet/core/node';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../tools/jest/tiny-checkpoint.js';
import { mixedTopicExamples, topicExamples } from '../../../../tools/jest/topics.js';
import { adaptTransformer, loadTransformer, trainTransformer } from '../index.js';

const path = scratchFolder();
const [examples, unseen] = [topicExamples(150), topicExamples(60, 2)];
const texts = unseen.map(({ text }) => text);
let quick, start;

beforeAll(async () => {
  const { model, weights } = await tinyCheckpoint(path('tiny'));
  [quick, start] = [{ model, epochs: 8, learningRate: 0.005, threads: 1 }, weights];
});

let saves = 0;
async function trained(options, data = examples) {
  const notes = [];
  const onProgress = ({ message }) => message && notes.push(message);
  const model = await trainTransformer(data, { ...quick, onProgress, ...options });
  const folder = path(`model-${saves++}`);
  await model.save(folder);
  const predictions = await model.predict(texts);
  await model.dispose();
  const accuracy =
    predictions.filter(({ label }, index) => label === unseen[index].label).length / texts.length;
  const weights = (await readModel(folder)).parts.network;
  const changed = Object.keys(start).filter((name) =>
    weights[name].data.some((value, at) => value !== start[name].data[at]),
  );
  return { folder, predictions, accuracy, weights, changed, notes: notes.join('\n') };
}

test('learns, and a saved model predicts the same whatever else is in the batch', async () => {
  const { folder, predictions, accuracy, changed, notes } = await trained();
  expect(accuracy).toBeGreaterThan(0.95);
  expect(changed.length).toBeGreaterThanOrEqual(Object.keys(start).length - 2);
  expect(notes).toMatch(/needs about \d\.\d GB/);
  const model = await loadTransformer(folder);
  expect(model.kind).toBe('hf:tiny');
  const heard = [];
  const [alone] = await model.predict([texts[3]]);
  const [, , among] = await model.predict(['', 'goal '.repeat(1e6), texts[3], 'কুল'], {
    onProgress: ({ message }) => heard.push(message),
  });
  await model.dispose();
  for (const { scores } of [alone, among]) expect(scores.sport).toBeCloseTo(predictions[3].scores.sport, 5);
  expect(heard).toEqual(
    expect.arrayContaining([
      '1 of 4 texts were cut at 32 tokens.',
      "1 of 4 texts are mostly unknown to this model's vocabulary.",
    ]),
  );
});

test('frozen layers stay as they are, and caching their output changes nothing', async () => {
  const cached = await trained({ freeze: 1 });
  expect(cached.accuracy).toBeGreaterThan(0.9);
  expect(cached.changed.filter((name) => !name.includes('layer.1.'))).toEqual([]);
  // The least limit that the estimate allows leaves no room for the cache.
  let [low, high] = [0.1, 1];
  const stop = AbortSignal.abort();
  while (high - low > 1e-5) {
    const memory = (low + high) / 2;
    const { code } = await trainTransformer(examples, { ...quick, freeze: 1, memory, signal: stop }).catch(
      (error) => error,
    );
    [low, high] = code === 'too-large' ? [memory, high] : [low, memory];
  }
  const uncached = await trained({ freeze: 1, memory: high });
  expect(uncached.notes).toMatch(/run in every epoch/);
  expect(uncached.predictions[0].scores.sport).toBeCloseTo(cached.predictions[0].scores.sport, 3);
});

test('LoRA changes only queries and values, and is merged into them', async () => {
  const { folder, accuracy, changed, weights } = await trained({
    lora: 4,
    learningRate: 0.02,
    valid: unseen,
  });
  expect(changed.sort()).toEqual(
    [0, 1].flatMap((layer) =>
      ['query', 'value'].map((part) => `bert.encoder.layer.${layer}.attention.self.${part}.weight`),
    ),
  );
  expect(Object.keys(weights).filter((name) => name.includes('lora'))).toEqual([]);
  const { history, bestEpoch } = (await readModel(folder)).manifest.training;
  const model = await loadTransformer(folder);
  const losses = (await model.predict(texts)).map(
    ({ scores }, index) => -Math.log(scores[unseen[index].label]),
  );
  await model.dispose();
  expect(accuracy).toBeGreaterThan(0.9);
  expect(losses.reduce((a, b) => a + b) / losses.length).toBeCloseTo(history[bestEpoch - 1].valid.loss, 4);
});

test('two accumulated batches make the update of one twice as large', async () => {
  const { model } = await tinyCheckpoint(path('steady'), {
    edit: ({ config }) => Object.assign(config, { hidden_dropout_prob: 0, attention_probs_dropout_prob: 0 }),
  });
  const whole = await trained({ model, epochs: 2, batchSize: 16 });
  const halves = await trained({ model, epochs: 2, batchSize: 8, accumulation: 2 });
  expect(halves.predictions[0].scores.sport).toBeCloseTo(whole.predictions[0].scores.sport, 3);
});

test('learns several labels a text, with thresholds from validation data', async () => {
  const [data, valid] = [mixedTopicExamples(300), mixedTopicExamples(100, 3)];
  const { folder, predictions } = await trained({ valid }, data);
  expect(
    predictions.filter(({ labels }, index) => labels.join() === unseen[index].label).length,
  ).toBeGreaterThan(54);
  expect((await readModel(folder)).manifest.multiLabel.thresholds).not.toEqual([0.5, 0.5, 0.5]);
});

test('a stopped run resumes to the same weights, also after masked-language training', async () => {
  const options = { epochs: 2, corpus: { texts }, checkpoint: path('run') };
  const stopper = new AbortController();
  const onProgress = ({ done, total }) => total === 20 && done === 13 && stopper.abort();
  await expect(trained({ ...options, signal: stopper.signal, onProgress })).rejects.toThrow(/abort/);
  await expect(trained({ ...options, resume: true, epochs: 3 })).rejects.toThrow(/have changed: epochs/);
  const resumed = await trained({ ...options, resume: true });
  expect(resumed.notes).toMatch(/Resuming after step 13/);
  expect(resumed.weights).toEqual((await trained({ ...options, checkpoint: undefined })).weights);
});

test('adapting raises the likelihood of hidden words, and saves a checkpoint that can be fine-tuned', async () => {
  const corpus = { texts: topicExamples(600, 4).map(({ text }) => text) };
  const { history } = await adaptTransformer(corpus, path('adapted'), { ...quick, epochs: 5 });
  expect(history.at(-1).valid.score).toBeGreaterThan(history[0].valid.score);
  expect(history.at(-1).loss).toBeLessThan(Math.log(36));
  expect(JSON.parse(readFileSync(path('adapted', 'config.json'))).architectures).toEqual(['BertForMaskedLM']);
  expect((await readSafetensors(path('adapted', 'model.safetensors'))).arrays).toHaveProperty([
    'cls.predictions.bias',
  ]);
  expect(existsSync(path('adapted.checkpoint'))).toBe(false);
  expect((await trained({ model: `hf:${path('adapted')}` })).accuracy).toBeGreaterThan(0.95);
});

describe('BERT-BiLSTM', () => {
  const twoStage = (options, data = examples) =>
    trained(
      {
        model: 'bert-bilstm',
        encoder: quick.model,
        units: 16,
        normalize: 'none',
        recurrentEpochs: 20,
        ...options,
      },
      data,
    );

  test.each([{}, { recurrent: 'lstm', lexicon: false }, { fineTune: false }])(
    '%j learns, and scores as it did in validation',
    async (options) => {
      const { folder, accuracy, changed, predictions } = await twoStage({ ...options, valid: unseen });
      expect(accuracy).toBeGreaterThan(0.9);
      expect(changed.length > 0).toBe(options.fineTune ?? true);
      const { history, bestEpoch } = (await readModel(folder)).manifest.training;
      const losses = predictions.map(({ scores }, index) => -Math.log(scores[unseen[index].label]));
      expect(losses.reduce((a, b) => a + b) / losses.length).toBeCloseTo(
        history[bestEpoch - 1].valid.loss,
        4,
      );
    },
  );

  test('the lexicon tells apart words that the encoder does not know', async () => {
    const data = Array.from({ length: 200 }, (_, index) => ({
      text: `the ${index % 2 ? 'wonderful superb' : 'horrible awful'}`,
      label: ['bad', 'good'][index % 2],
    }));
    const model = await loadTransformer(
      (await twoStage({ fineTune: false, recurrentEpochs: 40 }, data)).folder,
    );
    expect(
      (await model.predict(['the lovely brilliant', 'the terrible ugly'])).map(({ label }) => label),
    ).toEqual(['good', 'bad']);
    await model.dispose();
  });

  test('a wholly frozen encoder trains its head alone', async () => {
    expect((await trained({ freeze: 2 })).changed).toEqual([]);
  });
});

describe('refusals', () => {
  const NAME = 'bert.encoder.layer.1.output.dense.weight';
  test.each([
    [
      'another type',
      ({ config }) => (config.model_type = 'gpt2'),
      /type "gpt2" is not supported.*bert, roberta/,
    ],
    [
      'relative positions',
      ({ config }) => (config.position_embedding_type = 'relative_key'),
      /position_embedding_type/,
    ],
    [
      'a missing tensor',
      ({ weights }) => delete weights[NAME],
      /lacks 1 of the encoder's weights, such as "bert.encoder.layer.1.output/,
    ],
    [
      'a misshapen tensor',
      ({ weights }) => (weights[NAME].shape = [16, 64]),
      /shape \[16, 64\], but config.json makes it \[32, 32\]/,
    ],
    ['NaN', ({ weights }) => (weights[NAME].data[5] = NaN), /holds NaN/],
    [
      "another model's tokenizer",
      ({ config }) => (config.vocab_size = 9),
      /tokenizer has 41 tokens, but the model only 9/,
    ],
    [
      'a model too large for the machine',
      ({ config }) => Object.assign(config, { hidden_size: 16384, num_hidden_layers: 200 }),
      /needs about \d+\.\d GB.*--batch-size/,
    ],
  ])('%s', async (name, edit, message) => {
    const { model } = await tinyCheckpoint(path(name), { edit });
    await expect(trained({ model })).rejects.toThrow(message);
  });

  test('a truncated checkpoint', async () => {
    const { model } = await tinyCheckpoint(path('truncated'));
    truncateSync(path('truncated', 'model.safetensors'), 20_000);
    await expect(trained({ model })).rejects.toThrow(/model.safetensors: This file is truncated/);
  });

  test.each([
    [{ maxLength: 33 }, /at most 32 tokens/],
    [{ freeze: 3 }, /only 2 layers/],
    [{ fusion: 'pca' }, /Unrecognized key: "fusion"/],
    [{ normalize: 'bclean' }, /Most training texts have no tokens/],
    [{ model: 'hf:./no such folder' }, /No such file or folder/],
  ])('%j', (options, message) => expect(trained(options)).rejects.toThrow(message));
});
