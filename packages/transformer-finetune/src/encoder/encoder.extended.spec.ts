import { beforeAll, describe, expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { readSafetensors, writeSafetensors } from '@covtinet/core/node';
import { gradients, openBackend, parametersOf } from '@covtinet/tensor';
import { Scope, singleLabel } from '@covtinet/training';
import { runReference } from '../../../../tools/jest/references.js';
import { forRelease } from '../../../../tools/jest/release.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asTokens } from '../read-tokens.js';
import { openPretrained } from '../train/pretrained.js';
import { classifierNetwork, poolerShapes } from './classifier.js';
import { hiddenCount, maskedNetwork, maskedObjective } from './masked-language.js';

const path = scratchFolder();
beforeAll(() => runReference('transformers_checkpoints.py', ['small', path()]));

const TEXTS = [
  'Officials confirmed 12 new cases on Monday, and schools in the district will stay closed until further notice.',
  'দেশে করোনা সংক্রমণ বাড়ছে',
  'ok',
  'Wash your hands and stay home',
  'The match was called off after heavy rain.',
  'Nobody told me that the queue would be this long!',
];
const TARGETS = [2, 1, 0, 1, 0, 2];
const SMALL = [
  'bert',
  'distilbert',
  'electra',
  'roberta',
  'longformer',
  'albert',
  'mpnet',
  'modernbert',
  'modernbert-biased',
];
const HUB = [
  'albert/albert-base-v2',
  ...forRelease([
    'google-bert/bert-base-multilingual-cased',
    'distilbert/distilbert-base-uncased',
    'FacebookAI/roberta-base',
    'FacebookAI/xlm-roberta-base',
    'sentence-transformers/all-mpnet-base-v2',
    'answerdotai/ModernBERT-base',
  ]),
];

function norm(values) {
  let squares = 0;
  for (let at = 0; at < values.length; at++) squares += values[at] * values[at];
  return Math.sqrt(squares);
}

function distance(ours, theirs) {
  let squares = 0;
  for (let at = 0; at < ours.length; at++) squares += (ours[at] - theirs[at]) * (ours[at] - theirs[at]);
  return Math.sqrt(squares);
}

/** Runs one step here and in Transformers, with the same new head, and holds the two together. */
async function compare(pretrained, model, { task, network, objective, batch, ids, targets, theirTargets }) {
  const scope = new Scope();
  const logits = network.logits(scope, 0);
  const loss = objective.loss(logits);
  const given = await pretrained.weights(
    task === 'MaskedLM' ? scope.shapes : poolerShapes(pretrained.config),
  );
  const head = scope.initialWeights(1, given);
  await writeSafetensors(path('head'), head);
  const parameters = parametersOf(loss);
  const program = await (
    await openBackend()
  ).compile([logits, loss, ...gradients(loss, parameters)], { ...given, ...head });
  const [ourLogits, ourLoss, ...slopes] = await program.run({ ...batch.feeds, ...objective.feeds(targets) });
  await program.dispose();

  const job = { model, task, ids, targets: theirTargets, head: path('head'), out: path('slopes') };
  const theirs = runReference('transformers_oracle.py', ['gradients'], job);
  expect(ourLoss.data[0] / theirs.loss).toBeCloseTo(1, 4);
  if (theirs.logits)
    expect(distance(ourLogits.data, theirs.logits.flat()) / norm(theirs.logits.flat())).toBeLessThan(1e-4);
  const { arrays } = await readSafetensors(path('slopes'));
  const ours = Object.fromEntries(
    parameters.map(({ operation }, index) => [operation.name, slopes[index].data]),
  );
  const whole = norm(Object.keys(ours).map((name) => norm(arrays[name].data)));
  const names = Object.keys(ours);
  const [gaps, rounding] = [
    names.map((name) => distance(ours[name], arrays[name].data)),
    names.map((name) => theirs.rounding[name]),
  ];
  // A key's bias has no true gradient, so the tiniest gradients are judged against the whole.
  const relative = (gap, at) => gap / Math.max(norm(arrays[names[at]].data), 1e-3 * whole);
  // In float32, PyTorch itself is over 1e-4 from this answer for some weights of XLM-R and ALBERT.
  const allowed = (own) => Math.max(1e-4, 2 * own);
  const isAlbert = model === 'albert/albert-base-v2';
  expect(norm(gaps) / whole).toBeLessThan(isAlbert ? allowed(norm(rounding) / whole) : 1e-4);
  expect(Math.max(...gaps.map(relative))).toBeLessThan(allowed(Math.max(...rounding.map(relative))));
  const unmatched = Object.keys(arrays).filter(
    (name) => !ours[name] && !/decoder|projector|lm_head/.test(name),
  );
  expect(unmatched.filter((name) => norm(arrays[name].data) > 1e-6 * whole)).toEqual([]);
}

describe("logits and gradients are Transformers'", () => {
  test.each([...SMALL, ...HUB])('a classifier on %s', async (name) => {
    const model = SMALL.includes(name) ? path(name) : name;
    const pretrained = await openPretrained({ model: `hf:${model}` });
    const texts = pretrained.tokenize(TEXTS, 'test');
    const network = classifierNetwork({ ...pretrained, classes: 3 });
    await compare(pretrained, model, {
      ...{
        task: 'SequenceClassification',
        network,
        objective: singleLabel([1, 1, 1]),
        batch: network.collate(asTokens(texts, TEXTS)),
      },
      ...{
        ids: texts.map((ids) => [...ids]),
        targets: TARGETS.map((target) => [target]),
        theirTargets: TARGETS,
      },
    });
  });

  test.each(SMALL)('a masked language model on %s', async (name) => {
    const pretrained = await openPretrained({ model: `hf:${path(name)}` });
    const texts = pretrained.tokenize(TEXTS.slice(0, 3), 'test');
    const network = maskedNetwork(pretrained.config, pretrained.maskId);
    const batch = network.collate(texts, new Random(1));
    const { tokenIds, places, answers, firsts } = batch.feeds;
    const labels = Array.from(tokenIds.data, (_, place) => answers.data[places.data.indexOf(place)] ?? -100);
    const perText = (values) =>
      texts.map(({ length }, text) => [...values.slice(firsts.data[text], firsts.data[text] + length)]);
    await compare(pretrained, path(name), {
      ...{ task: 'MaskedLM', network, objective: maskedObjective, batch },
      ...{ ids: perText(tokenIds.data), targets: texts.map(hiddenCount), theirTargets: perText(labels) },
    });
  });
});

describe('checkpoints in the forms that PyTorch writes', () => {
  const weightsOf = async (form) => (await openPretrained({ model: `hf:${path(form)}` })).weights(new Map());

  test.each([
    ['zip', 0],
    ['legacy', 0],
    ['transposed', 0],
    ['shards', 0],
    ['float16', 2 ** -11],
    ['bfloat16', 2 ** -8],
  ])('%s has the same weights', async (form, precision) => {
    const [expected, found] = [await weightsOf('bert'), await weightsOf(form)];
    expect(Object.keys(found).sort()).toEqual(Object.keys(expected).sort());
    for (const [name, { data }] of Object.entries(expected))
      expect(distance(found[name].data, data)).toBeLessThanOrEqual(precision * norm(data));
  });

  test('a pickled module is refused by name', async () => {
    await expect(weightsOf('module')).rejects.toThrow(/names "transformers\.models\.bert/);
  });
});
