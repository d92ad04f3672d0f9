import { expect, test } from '@jest/globals';
import { evaluate, load, train } from '@covtinet/classify';
import { predictionOf, Random } from '@covtinet/core';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { covtinet } from '../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { asCsv, mixedTopicExamples, topicExamples } from '../../../tools/jest/topics.js';
import { shrink } from './index.js';

const path = scratchFolder();
const bytesOf = (folder) =>
  readdirSync(folder).reduce((total, name) => total + statSync(`${folder}/${name}`).size, 0);

// Each label has 40 made-up words of its own, of which a few examples show few. The teacher knows them all.
const LABELS = ['c', 'a', 'b'];
const random = new Random('words');
const madeUp = () => Array.from({ length: 6 }, () => String.fromCharCode(97 + random.below(26))).join('');
const WORDS = LABELS.map(() => Array.from({ length: 40 }, madeUp));
const examplesOf = (count) =>
  Array.from({ length: count }, (_, row) => {
    const own = () => WORDS[row % 3][random.below(40)];
    return { text: [own(), madeUp(), madeUp(), own(), madeUp()].join(' '), label: LABELS[row % 3] };
  });
const teacher = {
  labels: LABELS,
  predict: async (texts) =>
    texts.map((text) => {
      const odds = WORDS.map((own) => 10 ** text.split(' ').filter((word) => own.includes(word)).length);
      const total = odds.reduce((a, b) => a + b);
      return predictionOf(
        odds.map((odd) => odd / total),
        { labels: LABELS },
      );
    }),
};
const few = examplesOf(9);
const unseen = examplesOf(150);

test('a corpus teaches what the examples lack, and the model keeps to its size', async () => {
  await using alone = await shrink(teacher, few);
  expect((await evaluate(alone, unseen)).accuracy).toBeLessThan(0.7);
  expect(alone.training.heldOut.examples).toBeGreaterThan(0);

  const corpus = { texts: examplesOf(400).map(({ text }) => text) };
  await using taught = await shrink(teacher, few, { corpus, size: 0.02 });
  await taught.save(path('small'));
  expect(bytesOf(path('small'))).toBeLessThanOrEqual(20_000);
  await using opened = await load(path('small'));
  expect(opened.labels).toEqual(LABELS);
  expect((await evaluate(opened, unseen)).accuracy).toBeGreaterThan(0.95);
  expect(opened.training.heldOut).toBeUndefined();
  expect(opened.training.estimate.agreement).toBeGreaterThan(0.9);
  expect(opened.training.estimate.before).toBeCloseTo(100 / 102, 3);
});

test('several labels a text', async () => {
  const examples = mixedTopicExamples(120);
  await using large = await train(examples, { model: 'logistic' });
  const corpus = { texts: mixedTopicExamples(150, 3).map(({ text }) => text) };
  await using small = await shrink(large, examples, { corpus });
  expect((await evaluate(small, mixedTopicExamples(90, 2))).microF1).toBeGreaterThan(0.9);
});

test('what cannot be done is refused', async () => {
  await expect(shrink(teacher, few, { size: 0.001 })).rejects.toThrow(
    /does not fit.*`size` to 0\.00\d or more/s,
  );
  await expect(shrink(teacher, topicExamples(9))).rejects.toThrow(/not seen in training/);
  await expect(shrink(teacher, few, { epochs: 3 })).rejects.toThrow(/epochs/);
});

test('the command measures both models, and never replaces the first', async () => {
  writeFileSync(path('data.csv'), asCsv(topicExamples(60)));
  writeFileSync(path('test.csv'), asCsv(topicExamples(30, 2)));
  await using large = await train(topicExamples(60), { model: 'naive-bayes' });
  await large.save(path('large'));
  const run = (out, ...flags) =>
    covtinet(['shrink', path('large'), path('data.csv'), '--out', path(out), ...flags]);
  expect(run('large', '--force').stderr).toMatch(/input/);
  const { stdout } = run('out', '--test', path('test.csv'));
  expect(stdout).toMatch(
    /held-out macro-F1\nbefore +naive-bayes +0\.\d\d MB +[\d,]+ +100\.0%\nafter +logistic .* 100\.0%/,
  );
});
