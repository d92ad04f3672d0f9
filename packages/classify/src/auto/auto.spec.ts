import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../tools/jest/tiny-checkpoint.js';
import { mixedTopicExamples, topicExamples } from '../../../../tools/jest/topics.js';
import { evaluate, load, train } from '../index.js';

const scratch = scratchFolder();
Object.assign(process.env, { HF_HUB_OFFLINE: '1', HF_HUB_CACHE: scratch('hub') });
const random = new Random('auto');

// Each text is one made-up word, whose label only an encoder or word vectors can know.
const madeUp = () => Array.from({ length: 7 }, () => 'bcdfghjklmnpqrstvwxz'[random.below(20)]).join('');
const meaningOf = (topic, width) =>
  Array.from({ length: width }, (_, at) => (at % 2 === topic ? 1 : -1) + random.normal());
const hidden = (count) =>
  Array.from({ length: count }, (_, row) => ({ text: madeUp(), label: 'ab'[row % 2] }));
const [lesson, exam] = [hidden(80), hidden(60)];
const vocabulary = [...lesson, ...exam];
const { model: encoder } = await tinyCheckpoint(scratch('tiny'), {
  words: vocabulary.map(({ text }) => text),
  edit({ weights }) {
    const { data } = weights['bert.embeddings.word_embeddings.weight'];
    vocabulary.forEach((_, row) => data.set(meaningOf(row % 2, 32), 32 * (5 + row)));
  },
});

async function auto(examples, options) {
  const notes = [];
  const model = await train(examples, {
    threads: 1,
    onProgress: ({ message }) => message && notes.push(message),
    ...options,
  });
  return { model, notes: notes.join('\n'), [Symbol.asyncDispose]: () => model.dispose() };
}

test('keeps the encoder where only it knows the words, and the saved model needs no checkpoint', async () => {
  await using run = await auto(lesson, { encoder });
  expect(run.model.training.tried.map(({ model }) => model)).toEqual([
    'svm',
    'naive-bayes',
    'logistic',
    'encoder',
    'covtinet',
  ]);
  await run.model.save(scratch('kept'));
  await using loaded = await load(scratch('kept'));
  expect((await evaluate(loaded, exam)).accuracy).toBeGreaterThan(0.9);
  await using without = await auto(lesson, { encoder: 'none' });
  expect((await evaluate(without.model, exam)).accuracy).toBeLessThan(0.7);
});

test('goes on without the hub, says so, and learns from every example', async () => {
  await using run = await auto(topicExamples(90));
  expect(run.notes).toMatch(/encoder: skipped, since the hub cannot be reached/);
  expect(run.notes.split('\n').length).toBeLessThan(9);
  expect(run.model.training.trainedOn).toBe(90);
  expect((await evaluate(run.model, topicExamples(60, 2))).accuracy).toBeGreaterThan(0.95);
});

test('an encoder that is named must be had', () =>
  expect(auto(lesson, { encoder: 'hf:nobody/nothing' })).rejects.toMatchObject({ code: 'download-failed' }));

test('one example a label is enough', async () => {
  await using run = await auto(lesson.slice(0, 2), { encoder });
  expect(run.model.kind).toBe('encoder');
  expect((await evaluate(run.model, exam)).accuracy).toBeGreaterThan(0.8);
});

test('learns several labels a text', async () => {
  const { model: plain } = await tinyCheckpoint(scratch('plain'));
  await using run = await auto(mixedTopicExamples(200), { encoder: plain, tuningEpochs: 1 });
  expect((await evaluate(run.model, mixedTopicExamples(60, 2))).microF1).toBeGreaterThan(0.95);
});

test('uses word vectors on few rows, keeps CovTiNet when it wins, and refits it', async () => {
  writeFileSync(
    scratch('words.vec'),
    vocabulary.map(({ text }, row) => `${text} ${meaningOf(row % 2, 16).join(' ')}\n`).join(''),
  );
  await using run = await auto(lesson, {
    encoder: 'none',
    vectors: [scratch('words.vec'), scratch('words.vec')],
  });
  expect(run.notes).toMatch(/Training covtinet again, on every example/);
  expect((await evaluate(run.model, exam)).accuracy).toBeGreaterThan(0.85);
  await expect(auto(lesson, { vectors: scratch('missing.vec') })).rejects.toThrow(
    /missing.vec: No such file/,
  );
});

test('an option narrows the candidates, and options that no candidate shares are refused', async () => {
  await using run = await auto(topicExamples(30), {
    fusion: 'concat',
    maxLength: 8,
    epochs: 1,
    embeddingEpochs: 1,
    dim: 4,
  });
  expect(run.model.kind).toBe('covtinet');
  await expect(auto(lesson, { fusion: 'concat', cost: 1 })).rejects.toThrow(/takes all of .*`fusion`/);
  await expect(auto(lesson, { fusion: 'concat', encoder })).rejects.toThrow(/takes all of .*`encoder`/);
});

test('a budget that is too small leaves the SVM', async () => {
  await using run = await auto(topicExamples(300), { timeBudget: 0.001 });
  expect(run.model.training.tried.filter(({ skipped }) => !skipped).map(({ model }) => model)).toEqual([
    'svm',
  ]);
});

test('a stopped run resumes to the model of an unbroken one', async () => {
  const options = { encoder, tuningEpochs: 60, checkpoint: scratch('run') };
  const stopper = new AbortController();
  const onProgress = ({ unit }) => unit === 'steps' && stopper.abort();
  await expect(train(lesson, { ...options, threads: 1, signal: stopper.signal, onProgress })).rejects.toThrow(
    /abort/,
  );
  await using resumed = await auto(lesson, { ...options, resume: true });
  expect(resumed.notes).toMatch(/Resuming after step/);
  await using unbroken = await auto(lesson, { ...options, checkpoint: undefined });
  const texts = exam.map(({ text }) => text);
  expect(await resumed.model.predict(texts)).toEqual(await unbroken.model.predict(texts));
});
