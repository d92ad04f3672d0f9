import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../tools/jest/tiny-checkpoint.js';
import { mixedTopicExamples, topicExamples } from '../../../tools/jest/topics.js';
import { combineModels, exportModel, load, train } from './index.js';

const path = scratchFolder();
const TEXTS = [
  'rain and a storm',
  '#RainStorm the goal http://example.com/a',
  'the coach '.repeat(20),
  'the',
];

/** A checkpoint whose head gives every text the logits 0 and ln 3. */
function classifierCheckpoint(name, settings) {
  const zeros = (...shape) => ({ shape, data: new Float32Array(shape.reduce((a, b) => a * b)) });
  return tinyCheckpoint(path(name), {
    edit({ config, weights }) {
      Object.assign(
        config,
        { architectures: ['BertForSequenceClassification'], id2label: { 1: 'bad', 0: 'good' } },
        settings,
      );
      Object.assign(weights, {
        'bert.pooler.dense.weight': zeros(32, 32),
        'bert.pooler.dense.bias': zeros(32),
        'classifier.weight': zeros(2, 32),
        'classifier.bias': { shape: [2], data: Float32Array.of(0, Math.log(3)) },
      });
    },
  });
}
const near = (scores) =>
  Object.fromEntries(Object.entries(scores).map(([label, score]) => [label, expect.closeTo(score, 4)]));

test('a fine-tuned checkpoint opens with its own head and labels, alone or in a vote', async () => {
  const { model } = await classifierCheckpoint('tuned');
  await using classifier = await load(model);
  expect(await classifier.predict(['rain'])).toMatchObject([
    { label: 'bad', scores: near({ good: 0.25, bad: 0.75 }) },
  ]);
  await combineModels([model, path('tuned')], path('vote'), { rule: 'average' });
  await using vote = await load(path('vote'));
  expect((await vote.predict(['rain']))[0].scores).toEqual(near({ good: 0.25, bad: 0.75 }));
});

test.each([
  ['one label', topicExamples(60), {}],
  ['several labels', mixedTopicExamples(60), { multiLabel: true }],
])(
  'our own export of a model with %s and a preset answers as the model does',
  async (name, examples, options) => {
    const { model } = await tinyCheckpoint(path(name, 'start'));
    await using trained = await train(examples, {
      model,
      epochs: 3,
      learningRate: 0.005,
      normalize: 'tweet',
      maxLength: 12,
      threads: 1,
      ...options,
    });
    await trained.save(path(name, 'model'));
    await exportModel(path(name, 'model'), path(name, 'export'), { format: 'hf' });
    await using imported = await load(path(name, 'export'));
    expect(imported.multiLabel).toEqual(trained.multiLabel);
    const expected = (await trained.predict(TEXTS)).map(({ label, labels, scores }) => ({
      label,
      ...(labels && { labels }),
      scores: near(scores),
    }));
    expect(await imported.predict(TEXTS)).toMatchObject(expected);
  },
);

test.each([
  [{ architectures: ['BertForMaskedLM'] }, /BertForMaskedLM, which does not label whole texts/],
  [{ id2label: { 0: 'score' } }, /gives a number/],
  [{ id2label: { 0: 'same', 1: 'same' } }, /a name of its own/],
  [{ id2label: { 0: 'a', 1: 'b', 2: 'c' } }, /"classifier\.\w+" has the shape/],
])('a checkpoint with %j is refused', async (settings, message) => {
  await expect(load((await classifierCheckpoint('odd', settings)).model)).rejects.toThrow(message);
});

test('an encoder with no head is never given a random one', async () => {
  await expect(load((await tinyCheckpoint(path('bare'))).model)).rejects.toThrow(/lacks 4 of the weights/);
});
