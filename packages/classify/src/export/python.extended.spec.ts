import { expect, test } from '@jest/globals';
import { openModel } from '@covtinet/classifiers-core';
import { engineOf } from '@covtinet/classifiers-core/node';
import { predictionOf, Random } from '@covtinet/core';
import { readModel, writeModel } from '@covtinet/core/node';
import { readExamples } from '@covtinet/datasets';
import { PRESETS } from '@covtinet/task';
import { wordsOf } from '@covtinet/task/presets';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dataPath, pythonPath, runReference } from '../../../../tools/jest/references.js';
import { forRelease } from '../../../../tools/jest/release.js';
import { inRepository, readSample } from '../../../../tools/jest/sample.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { mixedTopicExamples } from '../../../../tools/jest/topics.js';
import { catalog } from '../catalog.js';
import { combineModels, exportModel, train } from '../index.js';

const path = scratchFolder();
const fixture = (name) => inRepository(`packages/classify/fixtures/${name}`);
const engine = engineOf(catalog, { backend: 'onnx', device: 'cpu', threads: 1, int8: false });

const AWKWARD = [
  '',
  ' \n',
  '😷🎉 👩🏽‍⚕️ 🇧🇩',
  'করোনাভাইরাসেরও টিকাটা র‍্যাব বা\u09DCছে অা\u200Cমি উত্\u200Dসব',
  "RT @who: Masks DON'T hurt &amp; they're gr8 :) #StaySafe #badNews https://t.co/x1, sooooo good 😢",
  'f**k 𝐁𝐎𝐋𝐃 İstanbul ΟΔΟΣ 3.14 ৳৫০০ !!! क्\u200Dष',
  `${'ক'.repeat(120)} ${'𐐀'.repeat(70)} ${'rain goal rice '.repeat(200)}`,
];
const sample = (await readSample()).filter((_, row) => row % 20 === 7).map(({ text }) => text);
const TEXTS = [...AWKWARD, ...sample, ...mixedTopicExamples(6, 5).map(({ text }) => text)];

async function inPython(action, source, texts) {
  const folder = path('export');
  await exportModel(source, folder, { format: 'onnx', force: true });
  return runReference('exported_model.py', [action], { folder, texts });
}

async function ourAnswers(source, texts) {
  const model = await readModel(source);
  const { probabilities } = await (await openModel(model, engine))(texts);
  return probabilities.map((row) => predictionOf(row, model.manifest));
}

async function expectSameAnswers(source) {
  const near = (scores) =>
    Object.fromEntries(Object.entries(scores).map(([label, score]) => [label, expect.closeTo(score, 4)]));
  const ours = await ourAnswers(source, TEXTS);
  const { results } = await inPython('predict', source, TEXTS);
  expect(results).toEqual(ours.map((answer) => ({ ...answer, scores: near(answer.scores) })));
}

async function trained(name, examples, options) {
  await using model = await train(examples, options);
  await model.save(path(name));
  return path(name);
}

const fixturesOf = (format) =>
  readdirSync(fixture(format)).flatMap((name) => (name.endsWith('.json') ? [] : `${format}/${name}`));

/** One for each of Python's scorers and features. */
const USUAL = [
  ...['a-bilstm-tfidf', 'bert-bilstm', 'cnn-multi-label', 'encoder', 'forest', 'svm-vectors'].map(
    (name) => `format-2/${name}`,
  ),
  'format-1/covtinet-fine-tuned-pca',
  'format-1/naive-bayes',
];

test.each([...new Set([...USUAL, ...forRelease(['format-1', 'format-2'].flatMap(fixturesOf))])])(
  'from raw text, Python gives the scores of %s',
  (name) => expectSameAnswers(fixture(name)),
);

test('votes of 8-bit linear models follow each rule, with one label a text and with several', async () => {
  const several = mixedTopicExamples(60);
  const single = several.map(({ text, labels }) => ({ text, label: labels[0] }));
  for (const [name, examples] of Object.entries({ single, several })) {
    const members = [
      await trained(`${name}-svm`, examples, { model: 'svm' }),
      await trained(`${name}-bayes`, examples, { model: 'naive-bayes' }),
    ];
    for (const rule of ['majority', 'average', 'product', 'min', 'max']) {
      const weights = rule.startsWith('m') && rule !== 'majority' ? undefined : [2, 1];
      await combineModels(members, path('vote'), { rule, weights, force: true });
      await expectSameAnswers(path('vote'));
    }
  }
});

test.each(PRESETS)('Python finds the words of the %s preset', async (normalize) => {
  const random = new Random(normalize);
  const block = Array.from({ length: 128 }, (_, at) => String.fromCharCode(0x980 + at));
  const pieces = [
    ...block,
    ..."রতযডঅএ্্্ােে়\u200C\u200D\u200B\u00AD\u00A0\uFEFF\u0085\u001F   aAzß’'.,:*#@&;1२!?%$😷🏽\uFE0F\u20E3🇧ﬁＡİΣक्र",
    ...[
      'এবং ',
      ' the ',
      "can't",
      'wont',
      '&amp;',
      '&#x80;',
      '&#129;',
      '&#0;',
      '&no;',
      'www.a.org',
      'HTTPURL',
      '**',
    ],
  ];
  const draw = () =>
    Array.from({ length: random.below(12) }, () => pieces[random.below(pieces.length)]).join('');
  const texts = [...TEXTS, ...Array.from({ length: 2000 }, draw)];
  const model = await readModel(fixture('format-2/svm'));
  Object.assign(model.manifest.preprocessing, { normalize, stopWords: true });
  await writeModel(path(normalize), model);
  const { results } = await inPython('read', path(normalize), texts);
  const ours = texts.map((text) => wordsOf(text, { preset: normalize, stopWords: true }));
  const differing = texts.map((text, row) => ({ text, ours: ours[row], theirs: results[row] }));
  expect(differing.filter((one) => one.ours.join(' ') !== one.theirs.join(' ')).slice(0, 5)).toEqual([]);
});

test('Python warns of a text that it cannot split as we do', async () => {
  const { warnings } = await inPython('predict', fixture('format-2/svm'), ['東京の天気']);
  expect(warnings).toEqual([expect.stringMatching(/script without spaces/)]);
});

test('the example labels its input', async () => {
  await exportModel(fixture('format-2/encoder'), path('example'), { format: 'onnx' });
  const output = execFileSync(pythonPath(), [inRepository('examples/python/predict.py'), path('example')], {
    input: sample.join('\n'),
    encoding: 'utf8',
  });
  const ours = await ourAnswers(fixture('format-2/encoder'), sample);
  expect(output.match(/.+/g).map((line) => JSON.parse(line).scores.covid)).toEqual(
    ours.map(({ scores }) => expect.closeTo(scores.covid, 4)),
  );
});

const REAL_CASES = ['vitd', 'sentiment140'].flatMap((task) =>
  ['svm', 'covtinet', 'auto'].map((model) => [task, model]),
);

for (const [task, model] of forRelease(REAL_CASES)) {
  test(`on the unseen texts of ${task}, Python gives 99.5% of the labels of ${model}`, async () => {
    const read = (name) => readExamples(dataPath('panel', task, `${name}.csv`));
    const source = await trained(`${task}-${model}`, await read('small'), { model });
    const texts = (await read('test')).map(({ text }) => text);
    const ours = await ourAnswers(source, texts);
    const { results } = await inPython('predict', source, texts);
    const agreeing = results.filter(({ label }, row) => label === ours[row].label);
    expect(agreeing.length / texts.length).toBeGreaterThanOrEqual(0.995);
  });
}
