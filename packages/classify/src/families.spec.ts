import { afterAll, describe, expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { readModel, writeModel } from '@covtinet/core/node';
import { readVectors } from '@covtinet/embeddings-core';
import { spawnSync } from 'node:child_process';
import { renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { topicExamples } from '../../../tools/jest/topics.js';
import { evaluate, load, train } from './index.js';

const scratch = scratchFolder();
const [examples, unseen] = [topicExamples(150), topicExamples(60, 2)];
const texts = unseen.map(({ text }) => text);
const QUICK = {
  model: 'covtinet',
  dim: 16,
  filters: 16,
  epochs: 8,
  learningRate: 0.005,
  embeddingEpochs: 5,
  threads: 1,
};

const model = await train(examples, QUICK);
await model.save(scratch('model'));
afterAll(() => model.dispose());

async function accuracyWith(options, data = examples) {
  const notes = [];
  const trained = await train(data, {
    ...QUICK,
    ...options,
    onProgress: ({ message }) => message && notes.push(message),
  });
  await trained.save(scratch('variant'), { force: true });
  await trained.dispose();
  const loaded = await load(scratch('variant'), { threads: 1 });
  const { accuracy } = await evaluate(loaded, unseen);
  await loaded.dispose();
  return { accuracy, notes: notes.join('\n') };
}

function writeVectors(name, words, dim) {
  const random = new Random(name);
  const rows = words.map((word) =>
    [word, ...Array.from({ length: dim }, () => random.normal().toFixed(4))].join(' '),
  );
  writeFileSync(scratch(name), `${words.length} ${dim}\n${rows.join('\n')}\n`);
  return scratch(name);
}

describe('a trained model', () => {
  test('has learnt the task', async () => {
    expect(model.labels).toEqual(['food', 'sport', 'weather']);
    expect((await evaluate(model, unseen)).accuracy).toBeGreaterThan(0.9);
  });

  test('scores a text the same alone and in any batch', async () => {
    const mixed = [
      ...texts.slice(0, 20),
      '',
      'rain',
      'unheard',
      'goal '.repeat(300),
      ...Array(9).fill('rice wind '.repeat(99)),
    ];
    const together = await model.predict(mixed);
    for (const [index, text] of mixed.entries()) {
      const [{ scores }] = await model.predict([text]);
      for (const label of model.labels) expect(scores[label]).toBeCloseTo(together[index].scores[label], 5);
      expect(Object.values(scores).reduce((a, b) => a + b)).toBeCloseTo(1, 9);
    }
  });

  test('keeps overlapping calls apart, large and small', async () => {
    const shared = await load(scratch('model'), { threads: 2 });
    const expected = (await model.predict(texts)).map(({ label }) => label);
    const repeat = (items) => Array(40).fill(items).flat();
    const calls = [repeat(texts), ...texts.map((text) => [text])].map((part) => shared.predict(part));
    await shared.dispose();
    expect((await Promise.all(calls)).flat().map(({ label }) => label)).toEqual([
      ...repeat(expected),
      ...expected,
    ]);
    await expect(shared.predict(['rain'])).rejects.toThrow('disposed');
  });

  test('stops a call on its signal, refuses what is no text, and goes on working', async () => {
    const controller = new AbortController();
    const call = model.predict(Array(50_000).fill('rain'), { signal: controller.signal });
    controller.abort(new Error('enough'));
    await expect(call).rejects.toThrow('enough');
    await expect(model.predict('rain')).rejects.toThrow('array of strings');
    await expect(model.predict([null])).rejects.toThrow('array of strings');
    expect(await model.predict([])).toEqual([]);
    expect((await model.predict(['rain storm']))[0].label).toBe('weather');
  });

  test('lets a process end without dispose, and exit in the middle of a call', () => {
    const run = (ending) => {
      const script = `const model = await (await import('@covtinet/classify')).load(${JSON.stringify(scratch('model'))}); ${ending}`;
      return spawnSync(process.execPath, ['--input-type=module', '-e', script], { timeout: 60_000 }).status;
    };
    expect(run(`await model.predict(['rain'])`)).toBe(0);
    expect(
      run(`model.predict(Array(9999).fill('a b '.repeat(128))); setTimeout(() => process.exit(7), 400)`),
    ).toBe(7);
    // Two chunks, so the second thread is still loading when the call ends.
    const brief = `const both = await (await import('@covtinet/classify')).load(${JSON.stringify(scratch('model'))}, { threads: 2 });
      await both.predict(Array(1000).fill('rain'));`;
    expect(run(brief)).toBe(0);
    expect(run(`${brief} await both.dispose(); process.exitCode = 5`)).toBe(5);
  });

  test('refuses an unknown option of a call', async () => {
    await expect(model.predict(['rain'], { topK: 2 })).rejects.toThrow('topK');
    await expect(load(scratch('model'), { thread: 1 })).rejects.toThrow('thread');
  });

  test('matches test labels whatever their case, and refuses a new one', async () => {
    expect((await evaluate(model, [{ text: 'rain storm', label: ' WEATHER' }])).accuracy).toBe(1);
    await expect(evaluate(model, [{ text: 'rain', label: 'music' }])).rejects.toThrow('music');
  });
});

describe('options', () => {
  test.each([
    { fineTune: false },
    { model: 'acnn' },
    { fusion: 'concat', embeddings: ['glove', 'fasttext', 'word2vec'] },
    { fusion: 'pca', embeddings: ['fasttext', 'word2vec'] },
    { positionEncoding: false, attention: false, normalize: 'none', stopWords: ['the'] },
  ])('%j trains, saves and loads', async (options) => {
    expect((await accuracyWith(options)).accuracy).toBeGreaterThan(0.85);
  });

  test('given vectors get a partner, and the moved model needs neither them nor its old place', async () => {
    const words = [...new Set(examples.flatMap(({ text }) => text.toUpperCase().split(' ')))];
    const { accuracy, notes } = await accuracyWith({ vectors: writeVectors('given.vec', words, 24) });
    expect(notes).toMatch(/cover 100\.0%[^]*Training fasttext vectors: 16 dim/);
    rmSync(scratch('given.vec'));
    renameSync(scratch('variant'), scratch('moved'));
    const moved = await load(scratch('moved'));
    expect((await evaluate(moved, unseen)).accuracy).toBe(accuracy);
    expect(accuracy).toBeGreaterThan(0.85);
    await moved.dispose();
  });

  test('vectors in memory give the model that their file gives', async () => {
    const words = [...new Set(examples.flatMap(({ text }) => text.split(' ')))];
    const file = writeVectors('held.vec', words, 8);
    const scoresWith = async (vectors) => {
      await using trained = await train(examples, { model: 'svm', vectors });
      return await trained.predict(texts);
    };
    expect(await scoresWith(await readVectors(file))).toEqual(await scoresWith(file));
  });

  test('validation data is split off when there is enough', async () => {
    const { notes } = await accuracyWith({ epochs: 1 }, topicExamples(300));
    expect(notes).toMatch(/Set 30 of 300 examples aside[^]*validation macro-F1/);
  });

  test('two one-word examples are enough to train', async () => {
    const tiny = await train(
      [
        { text: 'yes', label: '__proto__' },
        { text: 'no', label: 'b' },
      ],
      { ...QUICK, epochs: 60 },
    );
    const predictions = await tiny.predict(['yes', 'no']);
    expect(predictions.map(({ label }) => label)).toEqual(['__proto__', 'b']);
    expect(Object.keys(predictions[0].scores)).toEqual(['__proto__', 'b']);
    await tiny.dispose();
  });
});

describe('refusals', () => {
  const bijoy = 'Avwg evsjvq Mvb MvB, Avwg evsjv‡K fv‡jvevwm| †`‡k K‡ivbv msµgY evo‡Q';
  test.each([
    ['one class', examples.filter(({ label }) => label === 'food'), {}, /food/],
    ['a label that is no string', [{ text: 'a', label: 1 }], {}, /0\.label/],
    ['an unknown model', examples, { model: 'gpt' }, /covtinet, cnn/],
    ['a misspelt option', examples, { epoch: 3 }, /epoch/],
    ['a bad value', examples, { batchSize: 0 }, /batchSize/],
    ['bclean on English', examples, { normalize: 'bclean' }, /no words under the "bclean"/],
    [
      'bclean on Bijoy',
      examples.map(({ label }) => ({ text: bijoy, label })),
      { normalize: 'bclean' },
      /Bijoy/,
    ],
    [
      'vectors of another language',
      examples,
      { vectors: writeVectors('other.vec', ['ভাত', 'মাছ'], 8) },
      /cover 0\.0%/,
    ],
    ['a learning rate that gives NaN', examples, { learningRate: 1e30 }, /diverged/],
  ])('%s', async (_, data, options, message) => {
    await expect(train(data, { ...QUICK, ...options })).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ['a lost weight', ({ parts }) => delete parts.network['head.output.bias'], /head\.output\.bias/],
    ['lost vectors', ({ parts }) => delete parts['vectors-0'], /vectors/],
    [
      'a third label too few',
      ({ manifest }) => [manifest.labels.pop(), manifest.prior.pop()],
      /does not fit/,
    ],
    ['impossible settings', ({ manifest }) => (manifest.settings.filters = -1), /filters/],
  ])('a model with %s', async (name, damage, message) => {
    const stored = await readModel(scratch('model'));
    damage(stored);
    await writeModel(scratch(name), stored);
    await expect(load(scratch(name))).rejects.toMatchObject({
      code: 'bad-model',
      message: expect.stringMatching(message),
    });
  });

  test('a truncated model', async () => {
    await model.save(scratch('cut'));
    truncateSync(scratch('cut', 'network.safetensors'), 9000);
    await expect(load(scratch('cut'))).rejects.toThrow(/network\.safetensors: This file is truncated/);
  });
});
