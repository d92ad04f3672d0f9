import { beforeAll, describe, expect, test } from '@jest/globals';
import { prepareTask, settingsFor } from '@covtinet/classifiers-core';
import { readModel, readSafetensors, writeModel } from '@covtinet/core/node';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../tools/jest/tiny-checkpoint.js';
import { mixedTopicExamples, topicExamples } from '../../../../tools/jest/topics.js';
import { adaptTransformer, loadTransformer, trainTransformer } from '../index.js';
import { TRANSFORMER_KINDS } from '../kinds.js';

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

async function leastKilobytes() {
  const [kind] = TRANSFORMER_KINDS;
  const backend = () => Promise.reject(new Error('It fits.'));
  let [low, high] = [1e5, 1e6];
  while (high - low > 10) {
    const middle = Math.round((low + high) / 2);
    const settings = settingsFor(kind, { ...quick, freeze: 1, memory: `${middle}kB` });
    const { code } = await kind
      .fit(prepareTask({ examples }, settings), settings, { engine: { backend } })
      .catch((error) => error);
    [low, high] = code === 'too-large' ? [middle, high] : [low, middle];
  }
  return high;
}

/** The probabilities before calibration, which are those that validation saw. */
async function uncalibrated(folder) {
  const stored = await readModel(folder);
  await writeModel(`${folder}-plain`, {
    ...stored,
    manifest: { ...stored.manifest, calibration: undefined },
  });
  await using model = await loadTransformer(`${folder}-plain`);
  return await model.predict(texts);
}

test('with few updates, the output layer starts from the labels and not at random', async () => {
  expect((await trained({ epochs: 1, learningRate: 1e-9 })).accuracy).toBeGreaterThan(0.6);
});

test('texts are composed first where the vocabulary needs it', async () => {
  const spellings = ['ভ\u09DF', 'ব\u09DC'];
  // Its capital makes the vocabulary a cased one, as mBERT's is, whose tokenizer leaves marks alone.
  const words = ['Dhaka', ...spellings.map((word) => word.normalize('NFC'))];
  const { model } = await tinyCheckpoint(path('nukta'), { words });
  const data = Array.from({ length: 20 }, (_, row) => ({ text: spellings[row % 2], label: `${row % 2}` }));
  await using found = await trainTransformer(data, { ...quick, model, epochs: 1, learningRate: 1e-9 });
  expect((await found.predict(spellings)).map(({ label }) => label)).toEqual(['0', '1']);
});

test('frozen layers stay as they are, and caching their output changes nothing', async () => {
  const cached = await trained({ freeze: 1 });
  expect(cached.accuracy).toBeGreaterThan(0.9);
  expect(cached.changed.filter((name) => !name.includes('layer.1.'))).toEqual([]);
  // A limit of just what is needed leaves no room for the cache.
  const uncached = await trained({ freeze: 1, memory: `${await leastKilobytes()}kB` });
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
  const losses = (await uncalibrated(folder)).map(
    ({ scores }, index) => -Math.log(scores[unseen[index].label]),
  );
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
  expect(resumed.notes).toMatch(/Resuming after step 1\d/);
  expect(resumed.weights).toEqual((await trained({ ...options, checkpoint: undefined })).weights);
});

test.each([
  [{ freeze: 1 }, /layer\.1\./],
  [{ lora: 2 }, /query|value/],
])('%j holds for masked-language training too', async (options, learning) => {
  const { changed } = await trained({ ...options, epochs: 1, corpus: { texts } });
  expect(changed.filter((name) => !learning.test(name))).toEqual([]);
});

test('the learning rate is also that of masked-language training, and of a second stage that is alone', async () => {
  const still = { learningRate: 1e-30, weightDecay: 0, epochs: 1 };
  const { weights } = await trained({ ...still, corpus: { texts } });
  const name = 'bert.encoder.layer.0.output.dense.weight';
  expect(weights[name].data).toEqual(start[name].data);
  const alone = {
    model: 'bert-bilstm',
    encoder: quick.model,
    fineTune: false,
    units: 4,
    batchSize: 5,
    ...still,
  };
  const { training } = (await readModel((await trained(alone)).folder)).manifest;
  expect(training.settings).toMatchObject({ learningRate: 1e-30, batchSize: 5, epochs: 1 });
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
        ...(options.fineTune === false && { epochs: undefined }),
        ...options,
      },
      data,
    );

  test.each([{}, { recurrent: 'lstm', lexicon: false }, { fineTune: false }])(
    '%j learns, and scores as it did in validation',
    async (options) => {
      const { folder, accuracy, changed } = await twoStage({ ...options, valid: unseen });
      expect(accuracy).toBeGreaterThan(0.9);
      expect(changed.length > 0).toBe(options.fineTune ?? true);
      const { history, bestEpoch } = (await readModel(folder)).manifest.training;
      const losses = (await uncalibrated(folder)).map(
        ({ scores }, index) => -Math.log(scores[unseen[index].label]),
      );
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
      /lacks 1 of the weights that are needed, such as "bert.encoder.layer.1.output/,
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
      /needs about \d+\.\d GB.*`batchSize`/,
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
    [{ memory: 4 }, /`memory`: expected a size with its unit/],
    [{ corpusEpochs: 2 }, /`corpusEpochs` would do nothing/],
    [{ freeze: 3 }, /only 2 layers/],
    [{ fusion: 'pca' }, /no option `fusion`/],
    [{ normalize: 'bclean' }, /Most training texts have no tokens/],
    [{ model: 'hf:./no such folder' }, /No such file or folder/],
  ])('%j', (options, message) => expect(trained(options)).rejects.toThrow(message));
});

test('the fast recipe learns with its lower layer left as it was', async () => {
  const { accuracy, changed } = await trained({ recipe: 'fast' });
  expect(accuracy).toBeGreaterThan(0.9);
  expect(changed.filter((name) => !name.includes('layer.1.'))).toEqual([]);
  expect(changed.length).toBeGreaterThan(10);
});
