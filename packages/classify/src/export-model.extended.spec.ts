import { beforeAll, expect, test } from '@jest/globals';
import { probabilities } from '@covtinet/core';
import { pipeline } from '@huggingface/transformers';
import { runReference } from '../../../tools/jest/references.js';
import { forRelease } from '../../../tools/jest/release.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { topicExamples } from '../../../tools/jest/topics.js';
import { exportModel, train } from './index.js';

const path = scratchFolder();
const texts = [
  'Rain, rain and more rain for the whole of next week in Khulna.',
  'Goal!',
  'দেশে করোনা সংক্রমণ বাড়ছে',
];
beforeAll(() => runReference('transformers_checkpoints.py', ['small', path()]));

test.each([
  'bert',
  'distilbert',
  'electra',
  'roberta',
  'longformer',
  'albert',
  ...forRelease(['FacebookAI/xlm-roberta-base']),
])('Python and transformers.js give our probabilities for %s', async (name) => {
  const model = await train(topicExamples(9), {
    model: `hf:${name.includes('/') ? name : path(name)}`,
    epochs: 1,
  });
  const ours = (await model.predict(texts)).map(({ scores }) => scores);
  await model.save(path('saved'), { force: true });
  await model.dispose();
  for (const format of ['hf', 'onnx']) await exportModel(path('saved'), path(name, format), { format });

  const { labels, logits } = runReference('transformers_oracle.py', ['predict'], {
    model: path(name, 'hf'),
    texts,
  });
  const classifier = await pipeline('text-classification', path(name, 'onnx'), {
    dtype: 'fp32',
    local_files_only: true,
  });
  const fromJs = await classifier(texts, { top_k: null });
  await classifier.dispose();
  expect(labels).toEqual(model.labels);
  ours.forEach((scores, text) =>
    labels.forEach((label, column) => {
      expect(probabilities(logits[text])[column]).toBeCloseTo(scores[label], 4);
      expect(fromJs[text].find((entry) => entry.label === label).score).toBeCloseTo(scores[label], 4);
    }),
  );
});

test("the README's lines give Transformers a text as the model's preset prepares it", async () => {
  const tweets = [...texts, 'RAIN &amp; storm 😷 @met https://t.co/x1', 'goal '.repeat(600), ''];
  await using model = await train(topicExamples(9), {
    model: `hf:${path('roberta')}`,
    epochs: 1,
    normalize: 'tweet',
  });
  await model.save(path('tweets'));
  await exportModel(path('tweets'), path('tweets-hf'), { format: 'hf' });
  const { results } = runReference('exported_model.py', ['predict'], {
    folder: path('tweets-hf'),
    texts: tweets,
  });
  expect(results.map(({ scores }) => scores.food)).toEqual(
    (await model.predict(tweets)).map(({ scores }) => expect.closeTo(scores.food, 5)),
  );
});
