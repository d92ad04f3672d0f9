import { describe, expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { readModel, writeModel } from '@covtinet/core/node';
import { calibrationCurve, scoreMultiLabel } from '@covtinet/metrics';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { mixedTopicExamples, topicExamples } from '../../../tools/jest/topics.js';
import { loadClassic, trainClassic } from './index.js';
import { CLASSIC_KINDS } from './kinds.js';

const KIND_NAMES = CLASSIC_KINDS.map(({ name }) => name);

const path = scratchFolder();
const [examples, unseen] = [topicExamples(300), topicExamples(90, 2)];

async function predictionsOf(data, options, tested) {
  await (
    await trainClassic(data, { ...(options.model === 'forest' && { trees: 20 }), ...options })
  ).save(path('model'), { force: true });
  const model = await loadClassic(path('model'), { threads: 1 });
  return model.predict(tested.map(({ text }) => text)).finally(() => model.dispose());
}
const accuracyOf = (predictions) =>
  unseen.filter(({ label }, index) => label === predictions[index].label).length / unseen.length;

describe.each(KIND_NAMES)('%s', (model) => {
  test('learns several labels a text', async () => {
    const tested = mixedTopicExamples(90, 2);
    const predictions = await predictionsOf(mixedTopicExamples(400), { model }, tested);
    expect(
      scoreMultiLabel(...[tested, predictions].map((list) => list.map(({ labels }) => labels))).microF1,
    ).toBeGreaterThan(0.9);
  });

  test('gives calibrated probabilities where a quarter of the labels are wrong', async () => {
    const noisy = (seed) => {
      const random = new Random(seed, 'noise');
      return topicExamples(1500, seed).map(({ text, label }) => ({
        text,
        label: String((label === 'food') !== random.next() < 0.25),
      }));
    };
    const predictions = await predictionsOf(noisy(3), { model }, noisy(4));
    const right = noisy(4).map(({ label }, index) => label === predictions[index].label);
    expect(
      calibrationCurve(
        right,
        predictions.map(({ label, scores }) => scores[label]),
        3,
      ).error,
    ).toBeLessThan(0.08);
  });
});

test('averaged word vectors serve every model but naive Bayes', async () => {
  const random = new Random(1);
  const words = new Set(examples.flatMap(({ text }) => text.split(' ')));
  const topicOf = (word) =>
    new Set(examples.filter(({ text }) => text.split(' ').includes(word)).map(({ label }) => label));
  const row = (word) =>
    ['food', 'sport', 'weather'].map((topic) => (topicOf(word).has(topic) ? 1 : -1) + random.normal() / 4);
  writeFileSync(path('words.vec'), [...words].map((word) => `${word} ${row(word).join(' ')}\n`).join(''));
  for (const model of ['svm', 'logistic', 'tree'])
    expect(
      accuracyOf(await predictionsOf(examples, { model, vectors: path('words.vec') }, unseen)),
    ).toBeGreaterThan(0.9);
  await expect(trainClassic(examples, { model: 'naive-bayes', vectors: path('words.vec') })).rejects.toThrow(
    /takes no `vectors`/,
  );
  await expect(trainClassic(examples, { features: ['vectors'] })).rejects.toThrow(/Give `vectors` once/);
});

test('two examples are enough', async () => {
  for (const model of KIND_NAMES)
    expect(await predictionsOf(examples.slice(0, 2), { model }, unseen)).toHaveLength(unseen.length);
});

test('two examples a label give scores that tell the labels apart', async () => {
  const few = [
    { text: 'new cases of the virus were confirmed', label: 'covid' },
    { text: 'the vaccine protects against the virus', label: 'covid' },
    { text: 'the team won the match', label: 'sport' },
    { text: 'a late goal decided the match', label: 'sport' },
  ];
  const [virus, match] = await predictionsOf(few, { model: 'svm' }, [
    { text: 'the virus spreads' },
    { text: 'a dull match' },
  ]);
  expect(Math.min(virus.scores.covid, match.scores.sport)).toBeGreaterThan(0.6);
});

test('a text with no known feature gets the shares of the labels, and a note', async () => {
  const texts = ['টিকা এসেছে', 'নতুন টিকা', 'টিকার ডোজ', 'শেষ ওভারে জয়'];
  const data = texts.map((text, row) => ({ text, label: row < 3 ? 'covid' : 'sport' }));
  await using model = await trainClassic(data, { model: 'svm' });
  const notes = [];
  const onProgress = ({ message }) => message && notes.push(message);
  for (const { scores } of await model.predict(['', '東京の天気', '😷🎉'], { onProgress }))
    expect(scores).toEqual({ covid: expect.closeTo(0.75), sport: expect.closeTo(0.25) });
  expect(notes.join()).toMatch(/3 of 3 texts hold nothing that the model knows/);
});

describe('with 600 texts of one label and 10 of another', () => {
  const random = new Random('rare');
  // One word in five leans to the text's label, and the rest are noise.
  const textOf = (label) =>
    Array.from({ length: 30 }, () =>
      random.next() < 0.2 ? `${label}${random.below(60)}` : `w${random.below(500)}`,
    )
      .concat(Array.from({ length: 2 }, () => `${label === 'rare' ? 'usual' : 'rare'}${random.below(60)}`))
      .join(' ');
  const some = (label, count) => Array.from({ length: count }, () => ({ text: textOf(label), label }));
  const [data, rare, usual] = [
    [...some('usual', 600), ...some('rare', 10)],
    some('rare', 100),
    some('usual', 1000),
  ];
  const shareFound = async (options, tested) =>
    (await predictionsOf(data, options, tested)).filter(({ label }, row) => label === tested[row].label)
      .length / tested.length;

  test.each(['svm', 'logistic'])('%s finds the rare one, and keeps the other', async (model) => {
    expect(await shareFound({ model }, rare)).toBeGreaterThan(0.4);
    expect(await shareFound({ model }, usual)).toBeGreaterThan(0.93);
  });

  test('class weights find more of it than the most accurate decision does', async () => {
    const options = { model: 'svm', features: ['words'] };
    const [accurate, balanced] = [
      await shareFound({ ...options, metric: 'accuracy' }, rare),
      await shareFound({ ...options, classWeights: 'balanced' }, rare),
    ];
    expect(balanced).toBeGreaterThan(accurate + 0.2);
  });
});

test('a model whose validation texts were split off learns from them too', async () => {
  await using model = await trainClassic(examples, { validFraction: 0.2 });
  expect(model.training).toMatchObject({ trainedOn: 300, calibratedOn: 60 });
});

test('a tree whose links lead backwards is refused', async () => {
  await predictionsOf(examples, { model: 'tree' }, []);
  const model = await readModel(path('model'));
  model.parts.learner.links.data[0] = 0;
  await writeModel(path('damaged'), model);
  await expect(loadClassic(path('damaged'))).rejects.toThrow(/trees are missing or damaged/);
});

test('training can be stopped', () =>
  expect(trainClassic(examples, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/));
