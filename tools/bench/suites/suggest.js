// From 50 labels to 400, 50 at a time, with the frozen encoder kind on cached vectors: the macro-F1 of `suggest` beside random choice.
import '../insight/cache-vectors.js';
import { fitModel, openModel, requireKind, settingsFor, NO_ROWS } from '@covtinet/classifiers-core';
import { engineOf } from '@covtinet/classifiers-core/node';
import { catalog } from '@covtinet/classify/catalog';
import { predictionOf, Random } from '@covtinet/core';
import { readExamples } from '@covtinet/datasets';
import { suggest } from '@covtinet/insight';
import { scoreClassification } from '@covtinet/metrics';
import { dataPath } from '../../jest/references.js';
import { TASKS } from '../insight/panel.js';

const SEEDS = [1, 2, 3];
const STEP = 50;
const LAST = 400;

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** On this thread, which holds the cache. */
async function fit(examples, engine) {
  const labels = [...new Set(examples.map(({ label }) => label))].sort();
  const train = {
    texts: examples.map(({ text }) => text),
    targets: examples.map(({ label }) => [labels.indexOf(label)]),
    weights: examples.map(() => 1),
  };
  const task = { labels, multiLabel: false, train, valid: NO_ROWS, isSplit: false, dataHash: '' };
  const kind = requireKind(catalog.kinds, 'encoder');
  const stored = await fitModel(kind, task, settingsFor(kind, { tuningEpochs: 0, threads: engine.threads }), {
    engine,
  });
  const answer = await openModel(stored, engine);
  const predict = async (texts) =>
    (await answer(texts)).probabilities.map((row) => predictionOf(row, stored.manifest));
  return { labels, predict };
}

/** The test score after each round that added texts. */
async function learningCurve(pool, test, choose, engine) {
  const labelled = pool.slice(0, STEP);
  const scores = [];
  let model;
  while (labelled.length < LAST) {
    labelled.push(...(await choose(pool, labelled, async () => model ?? fit(labelled, engine))));
    model = await fit(labelled, engine);
    const answers = await model.predict(test.map(({ text }) => text));
    const { macroF1 } = scoreClassification(
      test.map(({ label }) => label),
      answers.map(({ label }) => label),
    );
    scores.push(100 * macroF1);
  }
  return scores;
}

const atRandom = (pool, { length }) => pool.slice(length, length + STEP);

async function bySuggest(pool, labelled, model) {
  const textsOf = (examples) => examples.map(({ text }) => text);
  const chosen = await suggest(await model(), textsOf(pool), { count: STEP, labelled: textsOf(labelled) });
  return chosen.map(({ row }) => pool[row - 1]);
}

export default async function suggestions({ report, threads, wanted }) {
  const engine = engineOf(catalog, { threads, backend: 'onnx', device: 'cpu', int8: false });
  function reportRuns(name, runs) {
    for (const [about, of] of [
      [`at ${LAST} labels`, (curve) => curve.at(-1)],
      ['mean of the rounds', mean],
    ]) {
      const [ours, peer] = ['ours', 'random'].map((way) => mean(runs.map((run) => of(run[way]))));
      report({ work: `${name}: ${about}`, unit: '%', ours, peer, peerName: 'random' });
    }
  }
  const all = [];
  for (const task of TASKS.filter(wanted)) {
    process.env.PANEL_TASK = task;
    const examples = await readExamples(dataPath('panel', task, 'large.csv'));
    const test = await readExamples(dataPath('panel', task, 'test.csv'));
    const runs = [];
    for (const seed of SEEDS) {
      const pool = new Random(seed, 'pool').shuffle([...examples]);
      runs.push({
        ours: await learningCurve(pool, test, bySuggest, engine),
        random: await learningCurve(pool, test, atRandom, engine),
      });
    }
    reportRuns(task, runs);
    all.push(...runs);
  }
  if (all.length === TASKS.length * SEEDS.length) reportRuns('panel', all);
}
