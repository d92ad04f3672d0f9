// An SVM of 1,000 labels from 5,000 tweets, as it is saved and with its weights as they were learnt. A tweet's label is the
// rarest of its words that are fairly common.
import { tokenize } from '@covtinet/bengali-normalizer';
import { fitFeatures, linearScorer } from '@covtinet/classifiers-classic/fitting';
import { openModel, prepareTask } from '@covtinet/classifiers-core';
import { engineOf } from '@covtinet/classifiers-core/node';
import { train } from '@covtinet/classify';
import { catalog } from '@covtinet/classify/catalog';
import { indexOfLargest, tally } from '@covtinet/core';
import { readModel } from '@covtinet/core/node';
import { readExamples } from '@covtinet/datasets';
import { dataPath } from '../../jest/references.js';
import { folderBytes, workPath } from '../measure.js';

const LABELS = 1000;
const TRAINED = 5;
const TESTED = 2;
const LEAST_COUNT = 40;

async function labelledTweets() {
  const texts = [
    ...new Set((await readExamples(dataPath('english/sentiment140/*.txt.gz'))).map(({ text }) => text)),
  ];
  const wordsOf = (text) => tokenize(text).filter((word) => /^[a-z]{3,}$/.test(word));
  const counts = tally(texts.flatMap(wordsOf));
  const labelOf = (text) =>
    wordsOf(text)
      .filter((word) => counts.get(word) >= LEAST_COUNT)
      .sort((a, b) => counts.get(a) - counts.get(b))[0];
  const groups = [...Map.groupBy(texts, labelOf)]
    .filter(([label, own]) => label && own.length >= TRAINED + TESTED)
    .slice(0, LABELS);
  const part = (...range) =>
    groups.flatMap(([label, own]) => own.slice(...range).map((text) => ({ text, label })));
  return { examples: part(0, TRAINED), tested: part(TRAINED, TRAINED + TESTED) };
}

export async function manyLabels(report) {
  const { examples, tested } = await labelledTweets();
  const folder = workPath('many-labels');
  await using trained = await train(examples, { model: 'svm' });
  await trained.save(folder, { force: true });
  const model = await readModel(folder);
  const { labels, preprocessing, seed } = model.manifest;
  async function accuracyOf(learner) {
    const answer = await openModel({ ...model, parts: { ...model.parts, learner } }, engineOf(catalog, {}));
    const { probabilities } = await answer(tested.map(({ text }) => text));
    const right = tested.filter(({ label }, row) => label === labels[indexOfLargest(probabilities[row])]);
    return (100 * right.length) / tested.length;
  }

  const task = prepareTask({ examples }, { seed });
  const { rows } = await fitFeatures(
    task.train.texts.map((text) => tokenize(text)),
    preprocessing,
    {},
  );
  const { planes } = linearScorer(task, rows, { members: [...task.train.texts.keys()], seed }, {});
  const row = { work: `svm, ${labels.length} labels`, peerName: 'in floats' };
  report({ ...row, unit: 'MB', ours: folderBytes(folder) / 1e6, peer: planes.data.byteLength / 1e6 });
  report({
    ...row,
    unit: '%',
    ours: await accuracyOf(model.parts.learner),
    peer: await accuracyOf({ planes }),
  });
}
