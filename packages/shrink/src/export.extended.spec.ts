import { expect, test } from '@jest/globals';
import { exportModel, train } from '@covtinet/classify';
import { runReference } from '../../../tools/jest/references.js';
import { readSample } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { shrink } from './index.js';

const path = scratchFolder();

test("Python gives a shrunk model's scores", async () => {
  const sample = await readSample();
  const examples = sample.filter((_, row) => row % 4 === 0);
  await using large = await train(examples, { model: 'naive-bayes' });
  await using small = await shrink(large, examples);
  await small.save(path('small'));
  await exportModel(path('small'), path('export'), { format: 'onnx' });
  const texts = ['', ...sample.map(({ text }) => text)];
  const { results } = runReference('exported_model.py', ['predict'], { folder: path('export'), texts });
  expect(results.map(({ scores }) => scores.covid)).toEqual(
    (await small.predict(texts)).map(({ scores }) => expect.closeTo(scores.covid, 5)),
  );
});
