import { describe, expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { readModel, writeModel } from '@covtinet/core/node';
import { calibrationCurve, scoreMultiLabel } from '@covtinet/metrics';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { mixedTopicExamples, topicExamples } from '../../../tools/jest/topics.js';
import { loadClassic, trainClassic } from './index.js';
import { KIND_NAMES } from './kinds.js';

const path = scratchFolder();
const [examples, unseen] = [topicExamples(300), topicExamples(90, 2)];

async function predictionsOf(data, options, tested) {
  await (await trainClassic(data, { trees: 20, ...options })).save(path('model'), { force: true });
  const model = await loadClassic(path('model'), { threads: 1 });
  return model.predict(tested.map(({ text }) => text)).finally(() => model.dispose());
}
const accuracyOf = (predictions) =>
  unseen.filter(({ label }, index) => label === predictions[index].label).length / unseen.length;

describe.each(KIND_NAMES)('%s', (model) => {
  test('learns, saves, loads and answers any text', async () => {
    const predictions = await predictionsOf(examples, { model }, [
      ...unseen,
      { text: '' },
      { text: 'অচেনা 😷' },
    ]);
    expect(accuracyOf(predictions)).toBeGreaterThan(0.93);
    for (const { scores } of predictions)
      expect(scores.food + scores.sport + scores.weather).toBeCloseTo(1, 10);
  });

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
    /cannot take word vectors/,
  );
  await expect(trainClassic(examples, { features: ['vectors'] })).rejects.toThrow(/Give --vectors once/);
});

test('two examples are enough', async () => {
  for (const model of KIND_NAMES)
    expect(await predictionsOf(examples.slice(0, 2), { model }, unseen)).toHaveLength(unseen.length);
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
