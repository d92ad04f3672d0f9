import { expect, test } from '@jest/globals';
import { readExamples } from '@covtinet/datasets';
import { dataPath } from '../../../tools/jest/references.js';
import { evaluate, train } from './index.js';

test.each(['svm', 'logistic'])('%s finds a label of which it had 10 articles beside 935', async (model) => {
  const [all, valid] = await Promise.all(
    ['train', 'valid'].map((part) => readExamples(dataPath('bengali/covid-news', `${part}.csv`))),
  );
  const { covid, 'non-covid': others } = Object.groupBy(all, ({ label }) => label);
  await using trained = await train([...others, ...covid.slice(0, 10)], { model });
  const { perLabel } = await evaluate(trained, valid);
  expect(perLabel.covid.recall).toBeGreaterThan(0.6);
  expect(perLabel['non-covid'].recall).toBeGreaterThan(0.95);
});

test('with MiniLM and ten texts an intent, the default beats the SVM, is calibrated, and declines other topics', async () => {
  const all = await readExamples(dataPath('panel/banking77/large.csv'));
  const [examples, unseen] = [all.slice(0, 770), all.slice(1200, 1600)];
  const tweets = (await readExamples(dataPath('panel/sentiment140/small.csv'))).slice(0, 100);
  await using svm = await train(examples, { model: 'svm' });
  await using model = await train(examples, {
    encoder: 'hf:sentence-transformers/all-MiniLM-L6-v2',
    tuningEpochs: 0,
  });
  const { accuracy, calibrationError, abstention } = await evaluate(model, [...unseen, ...tweets], {
    abstain: 0.1,
  });
  expect(accuracy).toBeGreaterThan((await evaluate(svm, unseen)).accuracy + 0.05);
  expect(calibrationError).toBeLessThan(0.08);
  expect(abstention.inScope.declined / unseen.length).toBeLessThan(0.15);
  expect(abstention.outOfScope.declined).toBeGreaterThan(90);
});
